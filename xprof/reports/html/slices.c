#include "xprof/reports/html/slices.h"

#include <stdbool.h>
#include <sys/param.h>

struct slices slices_start(size_t capacity, size_t lanes)
{
	return (struct slices){ .capacity = capacity,
				.groups.items = allocate(capacity * sizeof(struct slice_group)),
				.latest = allocate(lanes * sizeof(size_t)) };
}

static bool join(struct slice_group *group, const struct slice_group *next, uint64_t joined_ns)
{
	uint64_t start = MIN(group->start, next->start);
	uint64_t end = MAX(group->end, next->end);

	if (group->lane != next->lane || end - start >= joined_ns)
		return false;
	group->start = start;
	group->end = end;
	group->count += next->count;
	group->busy += next->busy;
	if (next->longest > group->longest) {
		group->longest = next->longest;
		group->name = next->name;
	}
	return true;
}

static int by_lane_and_start(const void *left, const void *right)
{
	const struct slice_group *a = left;
	const struct slice_group *b = right;

	return COMPARE(a->lane, b->lane) ?: COMPARE(a->start, b->start) ?: COMPARE(b->end, a->end);
}

void slices_reduce(struct slices *slices, size_t count)
{
	struct slice_group *groups = slices->groups.items;

	ARRAY_SORT(slices->groups, by_lane_and_start);
	while (slices->groups.count > count && slices->joined_ns < UINT64_MAX) {
		size_t last = 0;

		slices->joined_ns = slices->joined_ns * 2 + 1;
		for (size_t i = 1; i < slices->groups.count; i++)
			if (!join(&groups[last], &groups[i], slices->joined_ns))
				groups[++last] = groups[i];
		slices->groups.count = last + 1;
	}
}

void slices_add(struct slices *slices, uint32_t lane, uint32_t name, uint64_t start, uint64_t end)
{
	uint64_t ns = end > start ? end - start : 0;
	struct slice_group slice = { start, start + ns, 1, ns, ns, name, lane };
	size_t *latest = &slices->latest[lane];

	if (*latest < slices->groups.count &&
	    join(&slices->groups.items[*latest], &slice, slices->joined_ns))
		return;
	if (slices->groups.count == slices->capacity)
		slices_reduce(slices, slices->capacity / 4 * 3);
	*latest = slices->groups.count++;
	slices->groups.items[*latest] = slice;
}
