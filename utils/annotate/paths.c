#include "utils/annotate/paths.h"

#include <stdlib.h>

#include "utils/annotate/annotation_events.h"
#include "utils/base/forks.h"
#include "utils/record/counter_file.h"
#include "utils/record/loss.h"
#include "utils/record/names.h"

#define MAX_PATHS (1u << 18)
#define MAX_SPANS_SEARCHED 1024

static struct handle_map paths;
/* Those that end in a thread's own range, and others', so that neither crowds out the other. */
static unsigned path_counts[2];
static bool has_remarked;

static void remark_on_limit(void)
{
	if (!has_remarked)
		name_remark_on_limit(
			"some ranges lack device time: work was submitted in over %u different nestings, or with over %u ranges open that do not nest",
			MAX_PATHS, MAX_SPANS_SEARCHED);
	has_remarked = true;
}

static const struct path *extended(const struct path *outer, const struct open_range *range,
				   bool is_of_other_thread)
{
	const struct label *label = range->label;

	if (!label)
		return outer;

	uint32_t outer_id = outer ? outer->id : 0;
	uintptr_t key =
		(uintptr_t)outer_id << 32 | counter_file_offset(label->row) | is_of_other_thread;
	struct path *path = handle_map_get(&paths, key);

	if (likely(path))
		return path;
	if (path_counts[is_of_other_thread] == MAX_PATHS) {
		remark_on_limit();
		return outer;
	}
	if (!(path = handle_map_get_or_make(&paths, key, sizeof(*path)))) {
		loss_count(LOSS_MEMORY, 0);
		return outer;
	}

	struct range_tail *tail = label_tail(label);

	path_counts[is_of_other_thread]++;
	*path = (struct path){ outer,
			       is_of_other_thread ? &tail->other_threads_ns : &tail->device_ns,
			       (uint32_t)paths.count };
	if (session_keeps_events)
		event_range_path(range, is_of_other_thread, path->id, outer_id);
	return path;
}

static const struct path *with_spans(const struct path *path, bool of_other_threads)
{
	const struct span *span = newest_span;

	for (unsigned i = 0; span && i < MAX_SPANS_SEARCHED; i++, span = span->older)
		if ((span->thread != span_thread) == of_other_threads)
			path = extended(path, &span->range, of_other_threads);
	if (span)
		remark_on_limit();
	return path;
}

const struct path *path_find(void)
{
	/* Many commands are submitted between two changes of the spans. */
	static THREAD_LOCAL struct {
		uint64_t span_changes;
		const struct path *nested, *whole;
	} latest;
	const struct path *path = NULL;

	for (unsigned i = 0; i < range_stack.count; i++)
		path = extended(path, &range_stack.ranges[i], false);
	if (!newest_span)
		return path;
	if (latest.span_changes != span_changes || latest.nested != path) {
		latest.span_changes = span_changes;
		latest.nested = path;
		latest.whole = with_spans(with_spans(path, false), true);
	}
	return latest.whole;
}

static void reset_in_child(void)
{
	fork_abandon_map(&paths);
	path_counts[0] = path_counts[1] = 0;
	has_remarked = false;
}
RESET_AFTER_FORK(reset_in_child);
