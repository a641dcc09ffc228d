/* --capture-range: the switch is on while a matching range is open in any thread. */
#include <errno.h>
#include <stdlib.h>

#include "utils/annotate/open_ranges.h"
#include "utils/base/lock.h"

static unsigned open_count;

bool capture_begin(const struct domain *domain, const char *name, size_t length)
{
	int saved_errno = errno;
	char *text = label_text(domain, name, length);
	bool matches = text && scope_captures(&session->scope, text);

	free(text);
	if (matches) {
		tracer_lock();
		if (!open_count++)
			toggle_set(true);
		tracer_unlock();
	}
	errno = saved_errno;
	return matches;
}

void capture_end(void)
{
	tracer_lock();
	if (open_count && !--open_count)
		toggle_set(false);
	tracer_unlock();
}

/* The other threads' ranges will never end here. */
void capture_leave_to_parent(void)
{
	open_count = 0;
	for (unsigned i = 0; i < range_stack.count; i++)
		open_count += range_stack.ranges[i].captures;
	for (const struct span *span = newest_span; span; span = span->older)
		open_count += span->range.captures;
}
