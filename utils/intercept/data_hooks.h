/* What hooks share that tell a trace about the data of transfers and the sources of programs. */
#pragma once

#include "utils/device/builds.h"
#include "utils/device/transfer_hashes.h"
#include "utils/intercept/call.h"

static inline bool call_is_traced(const struct call *call)
{
	return session_keeps_events && call->kept;
}

static inline bool call_is_hashed(const struct call *call)
{
	return unlikely(session_hashes_transfers) && call->kept;
}

/* `is_done` if the call returns only once the data has arrived. */
static inline void hashed_call_ends(const struct call *call, bool is_done)
{
	if (!call_is_hashed(call))
		return;

	struct ended_call ended = call_as_ended(call);

	transfer_hashes_accept(&ended, is_done);
}

static inline void hashed_call_failed(const struct call *call)
{
	if (call_is_hashed(call))
		transfer_hashes_cancel();
}

/* A copy between two addresses, in that direction. */
static inline struct host_transfer transfer_between(enum direction direction, uintptr_t source,
						    uintptr_t destination, uint64_t bytes)
{
	bool is_upload = direction == DIRECTION_H2D;

	return (struct host_transfer){ direction,
				       { is_upload ? source : destination, extent_of_bytes(bytes) },
				       { 0, is_upload ? destination : source, bytes, 0 } };
}

/* Whether it is worth asking what kind of host memory the command has. */
static inline bool is_large_host_transfer(enum direction direction, uint64_t bytes)
{
	return session_keeps_events && bytes >= LARGE_TRANSFER &&
	       (direction == DIRECTION_H2D || direction == DIRECTION_D2H);
}

/* A hash of 0 is not known. `target` is what the program is built for. */
static inline void program_built(const struct call *call, uint64_t hash, uint64_t target)
{
	if (!hash || !call_is_traced(call))
		return;

	struct ended_call ended = call_as_ended(call);

	build_report_program(&ended, build_hash_word(hash, target));
}

static inline void kernel_object_made(const struct call *call, const void *program,
				      const char *name)
{
	if (!name || !call_is_traced(call))
		return;

	struct ended_call ended = call_as_ended(call);

	build_report_kernel(&ended, program, name);
}
