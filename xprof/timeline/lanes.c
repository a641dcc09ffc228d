#include "xprof/timeline/lanes.h"

/* Converting between the clocks rounds, which must not make neighbours overlap. */
#define ROUNDING_NS 2

/* Strictly: a viewer takes equal times in the file's order, which is wrong for a late slice. */
static bool has_gap(const struct lane *lane, uint64_t start, uint64_t end)
{
	if (start <= lane->forgotten_end)
		return false;
	for (uint64_t i = 0; i < LANE_MEMORY && i < lane->count; i++)
		if (start <= lane->recent[i].end && end >= lane->recent[i].start)
			return false;
	return true;
}

bool lane_take(struct lane *lane, uint64_t *start, uint64_t duration)
{
	if (lane->end <= *start + ROUNDING_NS) {
		*start = *start > lane->end ? *start : lane->end;
		lane->end = *start + duration;
	} else if (!has_gap(lane, *start, *start + duration)) {
		return false;
	}

	uint64_t oldest = lane->count++ % LANE_MEMORY;

	if (lane->recent[oldest].end > lane->forgotten_end)
		lane->forgotten_end = lane->recent[oldest].end;
	lane->recent[oldest].start = *start;
	lane->recent[oldest].end = *start + duration;
	return true;
}
