/* The union of a device's most recent intervals of work, which may arrive in any order. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "utils/base/compiler.h"

#define BUSY_WINDOW 4096

struct interval {
	uint64_t start;
	uint64_t end;
};

/* All zeros is an empty set. */
struct busy_set {
	uint64_t forgotten_until;
	unsigned count;
	struct interval intervals[BUSY_WINDOW]; /* sorted and disjoint */
};

static inline uint64_t busy_set_latest(const struct busy_set *set)
{
	return set->count ? set->intervals[set->count - 1].end : 0;
}

/* Returns the time that was not covered yet; too much, at worst, before `forgotten_until`. */
uint64_t busy_set_add(struct busy_set *set, struct interval added) SHARED(busy_set_add);
void busy_set_clear(struct busy_set *set);
