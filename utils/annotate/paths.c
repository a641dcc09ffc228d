#include "utils/annotate/paths.h"

#include <stdlib.h>

#include "utils/events/annotation_events.h"
#include "utils/record/counter_file.h"
#include "utils/record/names.h"

#define MAX_PATHS (1u << 18)
#define MAX_SPANS_SEARCHED 1024

static struct handle_map paths;
static bool has_remarked;

static void remark_on_limit(void)
{
	if (!has_remarked)
		name_remark(
			"some ranges lack device time: work was submitted in over %u different nestings, or with over %u ranges open that do not nest",
			MAX_PATHS, MAX_SPANS_SEARCHED);
	has_remarked = true;
}

static const struct path *extended(const struct path *outer, const struct label *label)
{
	if (!label)
		return outer;

	uint32_t outer_id = outer ? outer->id : 0;
	uintptr_t key = (uintptr_t)outer_id << 32 | counter_file_offset(label->row);
	struct path *path = handle_map_get(&paths, key);

	if (likely(path))
		return path;
	if (paths.count == MAX_PATHS ||
	    !(path = handle_map_get_or_make(&paths, key, sizeof(*path)))) {
		remark_on_limit();
		return outer;
	}
	*path = (struct path){ outer, (struct range_tail *)(label->row + 1),
			       (uint32_t)paths.count };
	if (session_keeps_events)
		event_range_path(label, path->id, outer_id);
	return path;
}

const struct path *path_find(void)
{
	const struct span *span = span_thread ? newest_span : NULL;
	const struct path *path = NULL;

	for (unsigned i = 0; i < range_stack.count; i++)
		path = extended(path, range_stack.ranges[i].label);
	for (unsigned i = 0; span && i < MAX_SPANS_SEARCHED; i++, span = span->older)
		if (span->thread == span_thread)
			path = extended(path, span->range.label);
	if (span)
		remark_on_limit();
	return path;
}

void paths_forget_file(void)
{
	handle_map_each(&paths, free);
	handle_map_clear(&paths);
	has_remarked = false;
}
