/* --capture-range: the switch is on while a matching range is open in any thread. */
#include <errno.h>
#include <stdlib.h>

#include "utils/annotate/open_ranges.h"
#include "utils/base/forks.h"
#include "utils/base/lock.h"

static unsigned open_count;

static bool is_captured(const struct domain *domain, const char *name, size_t length)
{
	char *text = label_text(domain, name, length);
	bool matches = text && scope_captures(&session->scope, text);

	free(text);
	return matches;
}

/* By its whole name, or by the one that the tally shows. */
bool capture_begin(const struct domain *domain, const char *name, size_t length)
{
	int saved_errno = errno;
	size_t folded = range_name_folded_length(name, length);
	bool matches = is_captured(domain, name, length) ||
		       (folded < length && is_captured(domain, name, folded));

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
static void reset_in_child(void)
{
	open_count = 0;
	for (unsigned i = 0; i < range_stack.count; i++)
		open_count += range_stack.ranges[i].captures;
	for (const struct span *span = newest_span; span; span = span->older)
		open_count += span->range.captures;
}
RESET_AFTER_FORK(reset_in_child);
