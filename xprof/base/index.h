/* A hash table, whose keys are some words and a text. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct index_key {
	uint64_t words[12];
	const char *text; /* may be NULL */
};

#define INDEX_KEY(text, ...) (&(struct index_key){ { __VA_ARGS__ }, (text) })
#define TEXT_KEY(text) INDEX_KEY(text, 0)

/* Starts as zeros, but for the first two members. */
struct index {
	size_t value_size;
	bool is_lasting; /* it grows in the arena that is never freed, and not in the one in use */
	size_t count, bucket_count;
	struct index_entry **buckets, *latest;
};

/* A new value is all zeros. Values never move. */
void *index_get(struct index *index, const struct index_key *key);
/* NULL if there is none. */
void *index_find(const struct index *index, const struct index_key *key);
/* For keys of one word; this is fast when it repeats. */
void *index_get_by_word(struct index *index, uint64_t word);
