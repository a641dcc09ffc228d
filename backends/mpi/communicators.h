/* What a trace needs to know of each communicator; see docs/messages.md. A tally has none of these.
 */
#pragma once

#include <stdlib.h>

#include "backends/mpi/library.h"
#include "utils/base/handle_map.h"

/* A count for each key. All zeros is an empty one. */
struct counts {
	struct handle_map by_key;
	uint64_t latest_key;
	uint64_t *latest;
};

struct communicator {
	uint64_t id;	     /* 0 if it is not known */
	unsigned references; /* its handle's, and its operations' */
	int rank, size;
	int remote_size; /* 0 unless it is between two groups */
	int *peers; /* the world rank of each rank that can be addressed; NULL if they are equal */
	uint64_t collectives;
	struct counts children; /* how many it has had, by a hash of their members */

	/* These are numbering.c's. */
	struct counts sent, received; /* how many, by peer and tag */
	struct operation *first_unnumbered, *last_unnumbered;
	unsigned held_receives;
	bool is_full;	     /* no further peer and tag is counted */
	bool has_lost_count; /* of its receives */
};

extern HIDDEN int own_world_rank;

/* After MPI_Init. */
void communicators_start(bool is_spawned);

/* The rest need mpi_lock(). These two never give NULL, and the second gives a reference. */
struct communicator *communicator_find(mpi_handle handle);
struct communicator *communicator_get(mpi_handle handle);
void communicator_release(struct communicator *communicator);

/* -1 if it is not known. */
static inline int communicator_world_rank(const struct communicator *communicator, int peer)
{
	int count = communicator->remote_size ? communicator->remote_size : communicator->size;

	if (!communicator->id || peer < 0 || peer >= count)
		return -1;
	return communicator->peers ? communicator->peers[peer] : peer;
}

/* Never 0. */
static inline uint64_t hash_with(uint64_t hash, uint64_t word)
{
	hash = (hash ^ hash >> 31) * 0xbf58476d1ce4e5b9 + word + 1;
	hash = (hash ^ hash >> 29) * 0x94d049bb133111eb;
	return (hash ^ hash >> 32) | 1;
}

/* NULL if it is new and may not be added, or when out of memory. */
static inline uint64_t *counts_find(struct counts *counts, uint64_t key, bool may_add)
{
	if (key != counts->latest_key) {
		counts->latest_key = key;
		counts->latest =
			may_add ? handle_map_get_or_make(&counts->by_key, key, sizeof(uint64_t))
				: handle_map_get(&counts->by_key, key);
	}
	return counts->latest;
}

static inline void counts_free(struct counts *counts)
{
	handle_map_each(&counts->by_key, free);
	handle_map_clear(&counts->by_key);
}
