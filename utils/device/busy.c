#include "utils/device/busy.h"

#include <string.h>

static void forget_older_half(struct busy_set *set)
{
	set->count = BUSY_WINDOW / 2;
	set->forgotten_until = set->intervals[set->count - 1].end;
	memcpy(set->intervals, set->intervals + set->count, set->count * sizeof(struct interval));
}

/* How many intervals start no later than `time`. */
static unsigned count_starting_by(const struct busy_set *set, uint64_t time)
{
	unsigned low = 0;
	unsigned high = set->count;

	while (low < high) {
		unsigned middle = (low + high) / 2;

		if (set->intervals[middle].start <= time)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

uint64_t busy_set_add(struct busy_set *set, struct interval added)
{
	if (added.start > busy_set_latest(set) && set->count < BUSY_WINDOW) {
		set->intervals[set->count++] = added;
		return added.end - added.start;
	}
	if (added.end <= set->forgotten_until)
		return added.end - added.start;
	if (set->count == BUSY_WINDOW)
		forget_older_half(set);

	/* The intervals in [first, after) touch the new one, and become part of it. */
	unsigned after = count_starting_by(set, added.end);
	unsigned first = after;
	uint64_t covered = 0;

	while (first && set->intervals[first - 1].end >= added.start) {
		struct interval old = set->intervals[--first];

		covered += old.end - old.start;
		added.start = old.start < added.start ? old.start : added.start;
		added.end = old.end > added.end ? old.end : added.end;
	}
	if (after < set->count)
		memmove(set->intervals + first + 1, set->intervals + after,
			(set->count - after) * sizeof(struct interval));
	set->intervals[first] = added;
	set->count = first + 1 + set->count - after;
	return added.end - added.start - covered;
}

void busy_set_clear(struct busy_set *set)
{
	set->count = 0;
	set->forgotten_until = 0;
}
