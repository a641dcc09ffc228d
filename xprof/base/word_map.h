/* iprof's use of the hash table from words to pointers. It is quicker than an index, and entries
 * can be removed. */
#pragma once

#include "utils/base/handle_map.h"
#include "xprof/base/memory.h"

/* The key must not be 0. */
static inline void map_put(struct handle_map *map, uint64_t key, void *value)
{
	if (!handle_map_put(map, key, value))
		out_of_memory();
}

/* A new value is all zeros, in the arena in use. */
static inline void *map_get_or_make(struct handle_map *map, uint64_t key, size_t size)
{
	void *value = handle_map_get(map, key);

	if (unlikely(!value))
		map_put(map, key, value = allocate(size));
	return value;
}

/* In no order. `break` does not end it. */
#define FOR_EACH_VALUE(type, item, map)                                                 \
	for (size_t map_place = 0; map_place < (map).capacity; map_place++)             \
		for (__typeof__(type) *(item) = (map).entries[map_place].value; (item); \
		     (item) = NULL)
