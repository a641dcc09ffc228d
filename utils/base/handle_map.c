#include "utils/base/handle_map.h"

#include <stdlib.h>
#include <string.h>

static uint64_t mix(uint64_t word)
{
	word *= 0x9e3779b97f4a7c15;
	return word ^ (word >> 32);
}

/* The entry that holds the key, or the empty one where it belongs. */
static struct handle_entry *probe(const struct handle_map *map, uintptr_t key)
{
	size_t mask = map->capacity - 1;
	size_t at = mix(key) & mask;

	while (map->entries[at].key && map->entries[at].key != key)
		at = (at + 1) & mask;
	return &map->entries[at];
}

static bool grow(struct handle_map *map)
{
	struct handle_map larger = { NULL, map->capacity ? map->capacity * 2 : 32, map->count };

	larger.entries = calloc(larger.capacity, sizeof(*larger.entries));
	if (!larger.entries)
		return false;
	for (size_t i = 0; i < map->capacity; i++)
		if (map->entries[i].key)
			*probe(&larger, map->entries[i].key) = map->entries[i];
	free(map->entries);
	*map = larger;
	return true;
}

void *handle_map_get(const struct handle_map *map, uintptr_t key)
{
	return map->count ? probe(map, key)->value : NULL;
}

bool handle_map_put(struct handle_map *map, uintptr_t key, void *value)
{
	if (!key || (map->count * 2 >= map->capacity && !grow(map)))
		return false;

	struct handle_entry *entry = probe(map, key);

	map->count += !entry->key;
	*entry = (struct handle_entry){ key, value };
	return true;
}

void *handle_map_remove(struct handle_map *map, uintptr_t key)
{
	struct handle_entry *entry = map->count ? probe(map, key) : NULL;

	if (!entry || !entry->key)
		return NULL;

	void *value = entry->value;
	size_t mask = map->capacity - 1;
	size_t hole = (size_t)(entry - map->entries);

	/* Move up every later entry whose search would now stop at the hole. */
	for (size_t at = (hole + 1) & mask; map->entries[at].key; at = (at + 1) & mask) {
		if (((at - mix(map->entries[at].key)) & mask) >= ((at - hole) & mask)) {
			map->entries[hole] = map->entries[at];
			hole = at;
		}
	}
	map->entries[hole] = (struct handle_entry){ 0, NULL };
	map->count--;
	return value;
}

void *handle_map_get_or_make(struct handle_map *map, uintptr_t key, size_t size)
{
	void *value = handle_map_get(map, key);

	if (value)
		return value;
	value = calloc(1, size);
	if (value && handle_map_put(map, key, value))
		return value;
	free(value);
	return NULL;
}

void handle_map_each(const struct handle_map *map, void (*visit)(void *value))
{
	for (size_t i = 0; i < map->capacity; i++)
		if (map->entries[i].key)
			visit(map->entries[i].value);
}

void handle_map_clear(struct handle_map *map)
{
	free(map->entries);
	*map = (struct handle_map){ NULL, 0, 0 };
}

uintptr_t handle_map_key_of(const void *data, size_t size)
{
	const unsigned char *at = data;
	uint64_t hash = size;
	uint64_t word;

	for (; size >= sizeof(word); size -= sizeof(word), at += sizeof(word)) {
		memcpy(&word, at, sizeof(word));
		hash = mix(hash ^ word);
	}
	for (word = 0; size; size--)
		word = word << 8 | *at++;
	return mix(hash ^ word) | 1;
}
