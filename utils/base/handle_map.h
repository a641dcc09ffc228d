/* A hash table from non-zero words to pointers. The caller locks. All zeros is an empty map. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "utils/base/compiler.h"

struct handle_map {
	struct handle_entry {
		uintptr_t key;
		void *value;
	} * entries;
	size_t capacity;
	size_t count;
};

void *handle_map_get(const struct handle_map *map, uintptr_t key) SHARED(handle_map_get);
/* Replaces an earlier value. False when out of memory. */
bool handle_map_put(struct handle_map *map, uintptr_t key, void *value) SHARED(handle_map_put);
/* Returns the value that the key had. */
void *handle_map_remove(struct handle_map *map, uintptr_t key) SHARED(handle_map_remove);
/* Returns the key's value; if it has none, that becomes `size` new bytes of zeros. */
void *handle_map_get_or_make(struct handle_map *map, uintptr_t key, size_t size)
	SHARED(handle_map_get_or_make);
void handle_map_each(const struct handle_map *map, void (*visit)(void *value))
	SHARED(handle_map_each);
void handle_map_clear(struct handle_map *map) SHARED(handle_map_clear);

/* A key for data that is not a handle. Different data may share it. */
uintptr_t handle_map_key_of(const void *data, size_t size) SHARED(handle_map_key_of);
