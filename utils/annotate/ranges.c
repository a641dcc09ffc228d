/* Each thread's nested ranges. They are followed while recording is off too, so that pops match. */
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "utils/annotate/open_ranges.h"
#include "utils/base/forks.h"
#include "utils/record/correlation.h"
#include "utils/record/loss.h"
#include "utils/record/names.h"
#include "utils/record/thread.h"

#define MAX_DEPTH 4096

THREAD_LOCAL struct range_stack range_stack;

static pthread_key_t end_key;
static bool have_end_key;

static void thread_ended(UNUSED void *unused)
{
	while (range_stack.count) {
		free(range_stack.ranges[--range_stack.count].whole_text);
		if (range_stack.ranges[range_stack.count].captures)
			capture_end();
	}
	free(range_stack.ranges);
	range_stack = (struct range_stack){ 0 };
	correlations.range = 0;
}

static void make_end_key(void)
{
	have_end_key = !pthread_key_create(&end_key, thread_ended);
}

static NOT_INLINE bool grow(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	int saved_errno = errno;
	unsigned capacity = range_stack.capacity ? range_stack.capacity * 2 : 8;
	void *larger =
		capacity <= MAX_DEPTH && !range_stack.too_deep
			? reallocarray(range_stack.ranges, capacity, sizeof(struct open_range))
			: NULL;

	if (larger) {
		range_stack.ranges = larger;
		range_stack.capacity = capacity;
		pthread_once(&once, make_end_key);
		if (have_end_key)
			pthread_setspecific(end_key, larger);
	} else if (capacity <= MAX_DEPTH) {
		range_stack.too_deep++;
		loss_count(LOSS_MEMORY, 0);
	} else if (!range_stack.too_deep++) {
		name_remark_on_limit("ranges that are nested more than %d deep were not recorded",
				     MAX_DEPTH);
	}
	errno = saved_errno;
	return larger;
}

/* A subscriber may push and pop ranges of its own, so it runs while the stack is in order. */
static NOT_INLINE void push_reported(const struct domain *domain, const char *name, size_t length)
{
	struct open_range range;

	range_begin(&range, LABEL_RANGE, domain, name, length);
	if (range_stack.count == range_stack.capacity && !grow())
		return;
	range_stack.ranges[range_stack.count++] = range;
	if (range.correlation)
		correlations.range = range.correlation;
}

void range_push(const struct domain *domain, const char *name, size_t length)
{
	if (unlikely(range_stack.count == range_stack.capacity) && !grow())
		return;
	if (unlikely(session_reports))
		push_reported(domain, name, length);
	else
		range_begin(&range_stack.ranges[range_stack.count++], LABEL_RANGE, domain, name,
			    length);
}

static uint64_t innermost_correlation(void)
{
	for (unsigned i = range_stack.count; i-- > 0;)
		if (range_stack.ranges[i].correlation)
			return range_stack.ranges[i].correlation;
	return 0;
}

static NOT_INLINE void pop_at(unsigned index, uint64_t ticks)
{
	struct open_range range = range_stack.ranges[index];

	memmove(&range_stack.ranges[index], &range_stack.ranges[index + 1],
		(--range_stack.count - index) * sizeof(range));
	if (range.label && session_reports) {
		correlations.range = innermost_correlation();
		report_range_end(&range, ticks);
	}
	if (range.captures)
		capture_end();
}

void range_pop(const struct domain *domain)
{
	unsigned depth = range_stack.count;
	uint64_t ticks = 0;

	if (unlikely(range_stack.too_deep)) {
		range_stack.too_deep--;
		return;
	}
	while (depth && range_stack.ranges[depth - 1].domain_key != domain->key)
		depth--;
	if (unlikely(!depth)) {
		range_count_stray_end();
		return;
	}

	struct open_range *range = &range_stack.ranges[depth - 1];

	/* A thread's late destructor finds its counters given up. */
	if (unlikely(!thread_counters.record))
		range->label = NULL;
	if (range->label) {
		ticks = session_ticks();
		range_count(range, ticks);
	}
	if (likely(depth == range_stack.count && !session_reports && !range->captures))
		range_stack.count--;
	else
		pop_at(depth - 1, ticks);
}

/* The open ranges go on unrecorded. */
static void reset_in_child(void)
{
	for (unsigned i = 0; i < range_stack.count; i++)
		range_stack.ranges[i].label = NULL;
}
RESET_AFTER_FORK(reset_in_child);
