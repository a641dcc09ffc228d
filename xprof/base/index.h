/* Finds a report's own state by a key of some words and a text. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct index_key {
	uint64_t words[12];
	const char *text; /* may be NULL */
};

/* Starts as zeros, but for `value_size`. */
struct index {
	size_t value_size;
	void *tree;
	struct index_entry *latest;
};

/* A new value is all zeros. Values never move. */
void *index_get(struct index *index, const struct index_key *key);
bool index_has_word(const struct index *index, uint64_t word);
/* For keys of one word; this is fast when it repeats. */
void *index_get_by_word(struct index *index, uint64_t word);
