/* A call in progress, as hooks see it. */
#pragma once

#include "utils/device/ended_call.h"
#include "utils/intercept/leaving.h"
#include "utils/intercept/runtime.h"
#include "utils/intercept/stub.h"
#include "utils/record/failures.h"
#include "utils/record/names.h"
#include "utils/record/row.h"
#include "utils/record/session.h"
#include "utils/record/thread.h"
#include "utils/sinks/subscribers/calls.h"
#include "utils/stacks/stacks.h"
#include "utils/toggle/toggle.h"

/* The real function behind a binding, with the type of `function`. */
#define REAL(binding, function) ((__typeof__(&(function)))(binding)->real)

struct call {
	const struct binding *binding;
	bool kept;	      /* recording was on at entry */
	bool is_filtered_out; /* its command is known to be, and needs no event */
	uint64_t start_ticks;
	uint64_t end_ticks; /* only if it is kept */
	/* What a hook has spent on work that the real call would have done,
	 * and that counts as its. */
	uint64_t advanced_ticks;
};

static inline const struct backend *call_backend(const struct call *call)
{
	return call->binding->runtime->backend;
}

/* Only from a hook. After a tail call it is in the caller's caller. */
static inline const void *call_return_address(const struct call *call)
{
	uintptr_t frame = guard_frames[call->binding->runtime->backend->index];

	return ((const struct stub_frame *)frame)->return_address;
}

/* The time for the events of a hook that runs after the call. */
static inline uint64_t call_end(const struct call *call)
{
	return likely(call->kept) ? call->end_ticks : session_ticks();
}

/* For a command that is named after its call. */
static inline struct name *call_interned_name(const struct call *call)
{
	const struct backend *backend = call->binding->runtime->backend;
	struct name **cached = &backend->interned_names[call->binding->function];
	struct name *name = __atomic_load_n(cached, __ATOMIC_ACQUIRE);

	if (unlikely(!name)) {
		name = name_intern_api(backend->functions[call->binding->function].name);
		__atomic_store_n(cached, name, __ATOMIC_RELEASE);
	}
	return name;
}

/* A call that is not kept has no times, and counts as an instant. */
static inline struct ended_call call_as_ended(const struct call *call)
{
	uint64_t end = call_end(call);

	return (struct ended_call){ call_backend(call), call_interned_name(call),
				    call->kept ? call->start_ticks : end, end };
}
