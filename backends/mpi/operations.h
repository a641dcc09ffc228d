/* A send, receive, collective or read, from its posting to its completion: its bytes and events. */
#pragma once

#include "backends/mpi/communicators.h"
#include "utils/base/pool.h"

enum operation_kind { OPERATION_SEND, OPERATION_RECEIVE, OPERATION_COLLECTIVE, OPERATION_READ };

/* As in utils/format/tracer_schema.json. */
enum pattern {
	PATTERN_BARRIER,
	PATTERN_ALL_TO_ALL,
	PATTERN_ONE_TO_ALL,
	PATTERN_ALL_TO_ONE,
	PATTERN_PREFIX,
	PATTERN_NEIGHBOURS,
	PATTERN_OTHER
};

/* In place of bytes, for a rank that gives nothing to a collective. */
#define NO_BYTES UINT64_MAX

/* What a hook makes of a call's arguments. */
struct description {
	enum operation_kind kind;
	enum pattern pattern;
	mpi_handle comm;
	int peer; /* or the root */
	int tag;
	uint64_t bytes; /* unless a status will tell */
	bool is_partitioned;
	bool lacks_status; /* MPI leaves it unset, so `bytes` is the room that there was */
};

struct operation {
	struct pool_link link;
	struct description is;
	struct communicator *communicator; /* NULL in a tally */
	uint64_t own_communicator; /* not 0 if its starts are numbered apart from all else */
	unsigned references;
	bool is_persistent;

	/* Of its latest posting. */
	bool is_active;
	bool is_kept; /* the posting call was recorded */
	bool is_cancelling;
	unsigned function;
	uint64_t id;
	uint64_t number;

	/* These are requests.c's. */
	struct operation *older; /* with the same handle */
	struct operation *send;	 /* the other half of a non-blocking exchange */
	const void *address;	 /* where the program had its handle put */
	uint64_t serial;

	/* These are numbering.c's, for a receive. */
	struct operation *earlier, *later;
	int source, tag; /* wildcards, until it is matched */
	bool is_unnumbered;
	bool is_matched;
	bool is_held;	  /* it has ended, and waits for earlier ones */
	bool owes_number; /* its event has none */
};

/* How a call found an operation completed. */
struct outcome {
	const void *status; /* NULL if its request was freed */
	bool has_failed;
};

/* NULL, with the loss counted, when out of memory. */
struct operation *operation_create(const struct description *what, bool is_persistent);
void operation_post(const struct call *call, struct operation *operation);
/* Only for one that is active. */
void operation_complete(const struct call *call, struct operation *operation,
			struct outcome outcome);
/* These two need mpi_lock(). The map takes over the reference. */
void operation_release(struct operation *operation);
void operation_store(struct handle_map *map, uintptr_t key, struct operation *operation);

/* Otherwise they are known when it completes. */
static inline bool has_bytes_at_once(const struct description *what)
{
	return what->kind == OPERATION_SEND || what->kind == OPERATION_COLLECTIVE;
}

/* The two halves of operation_do(). */
void operation_count_bytes(const struct call *call, unsigned function, uint64_t bytes);
void operation_trace(const struct call *call, const struct description *what, const void *status,
		     uint64_t bytes);

/* For a call that posts and completes it. */
static ALWAYS_INLINE void operation_do(const struct call *call, const struct description *what,
				       struct outcome outcome)
{
	uint64_t bytes = has_bytes_at_once(what) ? what->bytes : 0;

	if (call->kept && !outcome.has_failed) {
		if (!has_bytes_at_once(what))
			bytes = status_bytes(outcome.status);
		operation_count_bytes(call, call->binding->function, bytes);
	}
	if (session_keeps_events && what->kind != OPERATION_READ)
		operation_trace(call, what, outcome.status, bytes);
}
