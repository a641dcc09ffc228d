/* Any number of slices of time, in bounded memory. While they are few each is kept. Then short
 * neighbours on a lane are joined, up to a length that doubles as it must. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "xprof/base/memory.h"

/* One slice or several, in nanoseconds. */
struct slice_group {
	uint64_t start, end;
	uint64_t count, busy;
	uint64_t longest;
	uint32_t name; /* of the longest */
	uint32_t lane;
};

struct slices {
	size_t capacity;
	uint64_t joined_ns; /* no group of several is longer */
	ARRAY(struct slice_group) groups;
	size_t *latest; /* for each lane, the group that it added last: a guess that is checked */
};

/* The capacity must be well over the number of lanes. */
struct slices slices_start(size_t capacity, size_t lanes);
void slices_add(struct slices *slices, uint32_t lane, uint32_t name, uint64_t start, uint64_t end);
/* Leaves at most `count` groups, or one for each lane, sorted by lane and start. */
void slices_reduce(struct slices *slices, size_t count);
