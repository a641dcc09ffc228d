/* The steps of a wrapper. They are the hot path: no lock, no system call, no allocation. */
#pragma once

#include "utils/intercept/leaving.h"
#include "utils/intercept/runtime.h"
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
	/* What a hook has spent on work that the real call would have done,
	 * and that counts as its. */
	uint64_t advanced_ticks;
};

/* Apart from `struct call`, whose address hooks take, so that it can stay in registers. */
struct stopwatch {
	struct counter_row *row;
	struct thread_record *thread;
	uint32_t outer_call;
};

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

static ALWAYS_INLINE void call_raise_guard(unsigned index, const struct binding *binding)
{
	WHEN_UNWOUND(leaving_unwinds_call);
	guard_frames[index] = THIS_FRAME();
	guards[index] = binding;
}

/* False if the call must simply be passed on. Otherwise end with call_leave(). */
static ALWAYS_INLINE bool call_enter(struct call *call, const struct backend *backend,
				     unsigned index, const struct binding *binding)
{
	if (unlikely(!backend->enabled) ||
	    (unlikely(guards[index]) &&
	     !leaving_has_happened(index, THIS_FRAME(), __builtin_return_address(0))))
		return false;
	call_raise_guard(index, binding);
	call->binding = binding;
	call->kept = toggle_is_on();
	call->is_filtered_out = false;
	call->start_ticks = call->advanced_ticks = 0;
	return true;
}

/* For a function without hooks: true if recording is off,
 * and the guard is all that the call needs. */
static ALWAYS_INLINE bool call_enter_paused(unsigned index, const struct binding *binding)
{
	if (toggle_glance() || guards[index])
		return false;
	call_raise_guard(index, binding);
	return true;
}

/* Whether the trace or a subscriber gets it. A subscriber's own call is not kept at all. */
static ALWAYS_INLINE bool call_is_reported(struct call *call)
{
	if (likely(!call->kept || !session_reports))
		return false;
	if (unlikely(is_in_callback))
		call->kept = false;
	return call->kept;
}

static ALWAYS_INLINE void call_leave(unsigned index)
{
	guards[index] = NULL;
}

static ALWAYS_INLINE struct stopwatch call_start(struct call *call, const struct backend *backend,
						 unsigned index, unsigned function)
{
	struct stopwatch watch = { NULL, NULL, 0 };

	if (!call->kept)
		return watch;

	struct counter_row **rows = thread_counters.call_rows[index];

	watch.row = likely(rows) ? rows[function] : NULL;
	if (unlikely(!watch.row))
		watch.row = thread_add_call_row(backend, function);
	if (unlikely(!watch.row)) {
		call->start_ticks = session_ticks() - call->advanced_ticks;
		return watch;
	}
	watch.thread = thread_counters.record;
	watch.outer_call = watch.thread->current_call;

	/* Each depth has its own start, so an inner call has no outer one's to put back. */
	uint32_t depth = (watch.outer_call + 1) % CALL_DEPTHS;
	uint32_t current_call = watch.row->name + depth;

	call->start_ticks = session_ticks() - call->advanced_ticks;
	watch.thread->call_start_ticks[depth] = call->start_ticks;
	__atomic_store_n(&watch.thread->current_call, current_call, __ATOMIC_RELEASE);
	return watch;
}

/* Returns when the call ended, if it is kept. */
static ALWAYS_INLINE uint64_t call_stop(const struct call *call, struct stopwatch watch,
					const struct backend *backend, bool failed, int64_t status)
{
	if (!call->kept)
		return 0;

	uint64_t now = session_ticks();
	int64_t ticks = (int64_t)(now - call->start_ticks);

	if (unlikely(!watch.row))
		return now;
	if (unlikely(ticks < 0))
		ticks = 0;
	if (unlikely(failed))
		failure_count(backend, watch.row, status, (uint64_t)ticks);
	else
		row_add(watch.row, (uint64_t)ticks);
	watch.thread->current_call = watch.outer_call;
	return now;
}

static ALWAYS_INLINE struct stack_reference call_take_stack(const struct call *call)
{
	return unlikely(call->kept && session_takes_stacks) ? stack_take()
							    : (struct stack_reference){ 0, 0 };
}

static ALWAYS_INLINE void call_count_stack(const struct call *call, struct stack_reference stack,
					   struct stopwatch watch, bool failed, uint64_t stop_ticks)
{
	if (unlikely(stack.offset))
		stack_count_call(stack, watch.row,
				 failed || stop_ticks < call->start_ticks
					 ? 0
					 : stop_ticks - call->start_ticks);
}
