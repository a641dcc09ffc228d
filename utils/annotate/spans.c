#include <errno.h>
#include <stdlib.h>

#include "utils/annotate/open_ranges.h"
#include "utils/base/forks.h"
#include "utils/base/lock.h"
#include "utils/record/loss.h"
#include "utils/record/names.h"

#define MAX_OPEN_SPANS 65536

struct span *newest_span;
uint64_t span_changes;
THREAD_LOCAL uint64_t span_thread;

static struct handle_map spans;
static uint64_t threads;
static uint64_t refused;

static void enlist(uintptr_t key, struct span *span)
{
	tracer_lock();
	if (!span_thread)
		span_thread = ++threads;
	span->thread = span_thread;
	span->newer = NULL;
	span->older = newest_span;
	if (newest_span)
		newest_span->newer = span;
	newest_span = span;
	span_changes++;
	handle_map_put(&spans, key, span);
	tracer_unlock();
}

static struct span *make_span(uintptr_t key)
{
	tracer_lock();

	bool is_allowed = spans.count < MAX_OPEN_SPANS && !handle_map_get(&spans, key);
	struct span *span = is_allowed ? malloc(sizeof(*span)) : NULL;

	refused += !span;
	if (!span && is_allowed)
		loss_count(LOSS_MEMORY, 0);
	else if (!span && refused == 1)
		name_remark_on_limit(
			"some ranges were not recorded: over %d that do not nest were open at once, or two had one id",
			MAX_OPEN_SPANS);
	tracer_unlock();
	return span;
}

void span_start(uintptr_t key, const struct domain *domain, const char *name, size_t length)
{
	int saved_errno = errno;
	struct span *span = make_span(key);

	if (span) {
		range_begin(&span->range, LABEL_SPAN, domain, name, length);
		enlist(key, span);
	}
	errno = saved_errno;
}

static struct span *take(uintptr_t key, uint64_t ticks)
{
	tracer_lock();

	struct span *span = handle_map_remove(&spans, key);

	if (span) {
		*(span->newer ? &span->newer->older : &newest_span) = span->older;
		span_changes++;
		if (span->older)
			span->older->newer = span->newer;
		if (span->range.label)
			range_count(&span->range, ticks);
	} else if (refused) {
		refused--;
	} else {
		range_count_stray_end();
	}
	tracer_unlock();
	return span;
}

void span_end(uintptr_t key)
{
	int saved_errno = errno;
	uint64_t ticks = session_ticks();
	struct span *span = take(key, ticks);

	if (span && span->range.label && session_reports)
		report_range_end(&span->range, ticks);
	if (span && span->range.captures)
		capture_end();
	free(span);
	errno = saved_errno;
}

static void reset_in_child(void)
{
	span_changes++;
	for (struct span *span = newest_span; span; span = span->older)
		span->range.label = NULL;
}
RESET_AFTER_FORK(reset_in_child);
