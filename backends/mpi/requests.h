/* The operations behind the program's requests. */
#pragma once

#include "backends/mpi/hooks.h"

void request_create(struct mpi_call *state, const struct description *what);
/* Takes over the reference. */
void request_follow(struct mpi_call *state, struct operation *operation);

/* Does what the form of the call asks for: blocking, non-blocking or persistent. */
static ALWAYS_INLINE void request_submit(struct mpi_call *state, const struct description *what,
					 int result)
{
	/* A tally has no use for the completion of what has its bytes at once. */
	if (!state->request ||
	    (!state->is_persistent && !session_keeps_events && has_bytes_at_once(what)))
		operation_do(state->call, what, (struct outcome){ state->status, result });
	else
		request_create(state, what);
}

/* Whether any request is followed; and what request_take() needs to know of this moment. */
bool requests_mark(uint64_t *mark);
/*
 * The operation that the handle stood for at the mark, with a reference; or NULL. A request that
 * is freed is forgotten.
 */
struct operation *request_take(mpi_handle handle, const void *address, uint64_t mark,
			       bool is_freed);

static inline void release_unlocked(struct operation *operation)
{
	mpi_lock();
	operation_release(operation);
	mpi_unlock();
}
