/* Ranges of addresses, for binary search.
 * elfutils would go through all of them for each address. */
#pragma once

#include <stdint.h>
#include <stdlib.h>

#include "xprof/base/memory.h"

struct address_range {
	uint64_t start, end;
	uint64_t value;
	int priority; /* of ranges that start together, the highest is found */
};

typedef ARRAY(struct address_range) address_ranges;

static inline int address_range_order(const void *left, const void *right)
{
	const struct address_range *a = left;
	const struct address_range *b = right;

	return COMPARE(a->start, b->start) ?: COMPARE(a->priority, b->priority);
}

/* NULL if none has it. A few before the nearest are tried, since a range may lie inside another. */
static inline const struct address_range *address_ranges_find(address_ranges ranges,
							      uint64_t address)
{
	size_t low = 0;

	for (size_t high = ranges.count; low < high;) {
		size_t middle = (low + high) / 2;

		if (ranges.items[middle].start <= address)
			low = middle + 1;
		else
			high = middle;
	}
	for (int tries = 8; low && tries; tries--)
		if (address < ranges.items[--low].end)
			return &ranges.items[low];
	return NULL;
}
