/* Sets of ranks, and their text: "0,4-7". */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define MAX_RANKS (1u << 22)

/* Starts as zeros. */
struct rank_set {
	uint64_t *words;
	uint32_t word_count;
	uint32_t count;
};

void rank_set_add(struct rank_set *set, uint32_t rank);
bool rank_set_has(const struct rank_set *set, uint32_t rank);
/* The lowest that is not under `from`, or MAX_RANKS. */
uint32_t rank_set_next(const struct rank_set *set, uint32_t from);

#define FOR_EACH_RANK(rank, set)                                         \
	for (uint32_t(rank) = rank_set_next(set, 0); (rank) < MAX_RANKS; \
	     (rank) = rank_set_next(set, (rank) + 1))

/* Adds those of the list that are under `limit`. False if it is no list. */
bool rank_set_parse(struct rank_set *set, const char *list, uint32_t limit);
/* "rank 3", "ranks 0,4-7"; a long list is shortened. */
const char *rank_set_text(const struct rank_set *set);

/* Reads decimal digits, and returns what follows them;
 * NULL unless they are a number under MAX_RANKS. */
const char *rank_read(const char *text, uint32_t *rank);
