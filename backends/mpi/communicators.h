/* What a trace needs to know of each communicator; see docs/messages.md. A tally has none of these. */
#pragma once

#include "backends/mpi/library.h"
#include "utils/base/handle_map.h"

struct communicator {
	uint64_t id;	     /* 0 if it is not known */
	unsigned references; /* its handle's, and its operations' */
	int rank, size;
	int remote_size; /* 0 unless it is between two groups */
	int *peers;	 /* the world rank of each rank that can be addressed; NULL if they are equal */
	uint64_t collectives;
	struct handle_map children; /* how many it has had, by a hash of their members */

	/* These are numbering.c's. */
	struct handle_map sent, received; /* how many, by peer and tag */
	struct operation *first_unnumbered, *last_unnumbered;
	unsigned held_receives;
	bool is_full;	     /* no further peer and tag is counted */
	bool has_lost_count; /* of its receives */
};

extern HIDDEN int own_world_rank;

/* After MPI_Init. */
void communicators_start(bool is_spawned);

/* The rest need the tracer's lock. This one gives a reference, and never NULL. */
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

/* Adds to a count that a map holds in place of a pointer. Returns it, or 0 when out of memory. */
static inline uint64_t count_in(struct handle_map *map, uint64_t key, int change)
{
	uintptr_t count = (uintptr_t)handle_map_get(map, key) + change;

	return handle_map_put(map, key, (void *)count) ? count : 0;
}
