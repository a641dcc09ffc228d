#include "xprof/reports/timeline/lanes.h"

#include <stdlib.h>

#include "xprof/base/memory.h"

/* Converting between the clocks rounds, which must not make neighbours overlap. */
#define ROUNDING_NS 2
/* A lane that remembers fewer slices takes fewer late ones, which then get a lane of their own. */
#define FEWEST_SLICES 4
#define MOST_SLICES 256
#define SLICES_OF_ALL_LANES (1u << 20)

/* Strictly: a viewer takes equal times in the file's order, which is wrong for a late slice. */
static bool has_gap(const struct lane *lane, uint64_t start, uint64_t end)
{
	if (start <= lane->forgotten_end)
		return false;
	for (uint64_t i = 0; i < lane->count; i++)
		if (start <= lane->recent[i].end && end >= lane->recent[i].start)
			return false;
	return true;
}

static void grow(struct lane *lane, size_t *remembered)
{
	uint16_t added = lane->capacity ? lane->capacity : FEWEST_SLICES;

	*remembered += added;
	lane->capacity += added;
	lane->recent = realloc(lane->recent, lane->capacity * sizeof(*lane->recent));
	if (!lane->recent)
		out_of_memory();
}

static void remember(struct lane *lane, struct lane_slice slice, size_t *remembered)
{
	bool may_grow = lane->capacity < MOST_SLICES && *remembered < SLICES_OF_ALL_LANES;

	if (lane->count == lane->capacity && (may_grow || !lane->capacity))
		grow(lane, remembered);
	if (lane->count < lane->capacity) {
		lane->recent[lane->count++] = slice;
		return;
	}
	if (lane->recent[lane->oldest].end > lane->forgotten_end)
		lane->forgotten_end = lane->recent[lane->oldest].end;
	lane->recent[lane->oldest] = slice;
	lane->oldest = (lane->oldest + 1) & (lane->capacity - 1);
}

bool lane_take(struct lane *lane, uint64_t *start, uint64_t duration, size_t *remembered)
{
	if (lane->end <= *start + ROUNDING_NS) {
		*start = *start > lane->end ? *start : lane->end;
		lane->end = *start + duration;
	} else if (!has_gap(lane, *start, *start + duration)) {
		return false;
	}
	remember(lane, (struct lane_slice){ *start, *start + duration }, remembered);
	return true;
}

void lane_free(struct lane *lane)
{
	free(lane->recent);
}
