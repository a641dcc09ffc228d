#include "xprof/base/index.h"

#include <string.h>

#include "xprof/base/memory.h"

#define FIRST_BUCKETS 8

struct index_entry {
	struct index_entry *next;
	uint64_t hash;
	struct index_key key;
	max_align_t value[];
};

static const char *text_of(const struct index_key *key)
{
	return key->text ? key->text : "";
}

static uint64_t mix(uint64_t hash, uint64_t word)
{
	hash = (hash ^ word) * 0x9e3779b97f4a7c15;
	return hash ^ hash >> 32;
}

static uint64_t hash_of(const struct index_key *key)
{
	uint64_t hash = 0;

	for (size_t i = 0; i < COUNT_OF(key->words); i++)
		if (key->words[i])
			hash = mix(hash + i, key->words[i]);
	for (const char *at = text_of(key); *at; at++)
		hash = hash * 131 + (unsigned char)*at;
	return mix(hash, 0);
}

static struct index_entry **bucket_of(const struct index *index, uint64_t hash)
{
	return &index->buckets[hash & (index->bucket_count - 1)];
}

static struct index_entry *find(const struct index *index, const struct index_key *key,
				uint64_t hash)
{
	struct index_entry *entry = index->count ? *bucket_of(index, hash) : NULL;

	while (entry && (entry->hash != hash ||
			 memcmp(entry->key.words, key->words, sizeof(key->words)) != 0 ||
			 strcmp(text_of(&entry->key), text_of(key)) != 0))
		entry = entry->next;
	return entry;
}

static void link_entry(struct index *index, struct index_entry *entry)
{
	entry->next = *bucket_of(index, entry->hash);
	*bucket_of(index, entry->hash) = entry;
}

static void grow(struct index *index)
{
	struct index old = *index;

	index->bucket_count = old.bucket_count ? 2 * old.bucket_count : FIRST_BUCKETS;
	index->buckets = allocate(index->bucket_count * sizeof(struct index_entry *));
	for (size_t i = 0; i < old.bucket_count; i++)
		for (struct index_entry *entry = old.buckets[i], *next; entry; entry = next) {
			next = entry->next;
			link_entry(index, entry);
		}
}

static struct index_entry *add(struct index *index, const struct index_key *key, uint64_t hash)
{
	struct arena *in_use = arena_use(NULL);

	arena_use(index->is_lasting ? NULL : in_use);

	struct index_entry *entry = allocate(sizeof(*entry) + index->value_size);

	entry->hash = hash;
	entry->key = *key;
	entry->key.text = key->text ? keep_text(key->text) : NULL;
	if (index->count++ == index->bucket_count)
		grow(index);
	link_entry(index, entry);
	arena_use(in_use);
	return entry;
}

void *index_get(struct index *index, const struct index_key *key)
{
	uint64_t hash = hash_of(key);
	struct index_entry *entry = find(index, key, hash);

	index->latest = entry ? entry : add(index, key, hash);
	return index->latest->value;
}

void *index_get_by_word(struct index *index, uint64_t word)
{
	if (index->latest && index->latest->key.words[0] == word)
		return index->latest->value;
	return index_get(index, INDEX_KEY(NULL, word));
}

void *index_find(const struct index *index, const struct index_key *key)
{
	struct index_entry *entry = index->count ? find(index, key, hash_of(key)) : NULL;

	return entry ? entry->value : NULL;
}
