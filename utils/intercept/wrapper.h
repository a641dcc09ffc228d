/*
 * The steps of a wrapper. In general they are wrapper_open(), the hooks before the call,
 * wrapper_begin(), the real call, wrapper_end(), the hooks after it, and wrapper_leave().
 * Functions without hooks also have fast paths, which are made of the inline steps below.
 */
#pragma once

#include "utils/intercept/call.h"
#include "utils/intercept/stub.h"
#include "utils/record/failures.h"
#include "utils/record/guard.h"
#include "utils/record/row.h"
#include "utils/record/session.h"
#include "utils/record/thread.h"
#include "utils/sinks/events/call_events.h"
#include "utils/sinks/subscribers/calls.h"
#include "utils/stacks/stacks.h"
#include "utils/toggle/toggle.h"

struct stopwatch {
	struct counter_row *row;
	struct thread_record *thread;
	uint32_t outer_call;
};

/* What the general steps pass on to each other. */
struct wrapper {
	struct call call;
	const struct backend *backend;
	bool is_reported;     /* the trace or a subscriber gets it */
	bool is_only_counted; /* it has a row, and nothing else wants it */
	struct stopwatch watch;
	struct stack_reference stack;
	struct call_notice notice;
};

/* False if the call must simply be passed on, or has no runtime: `call.binding` is then NULL. */
bool wrapper_open(struct wrapper *wrapper, struct backend *backend, const struct stub_frame *stub)
	SHARED(wrapper_open);
void wrapper_begin(struct wrapper *wrapper, const uint64_t *words) SHARED(wrapper_begin);
void wrapper_end(struct wrapper *wrapper, const uint64_t *words, bool returns, bool failed,
		 int64_t status) SHARED(wrapper_end);

static ALWAYS_INLINE void wrapper_raise_guard(unsigned index, const struct binding *binding,
					      const struct stub_frame *stub)
{
	guard_frames[index] = (uintptr_t)stub;
	guards[index] = binding;
}

static ALWAYS_INLINE void wrapper_leave(unsigned index)
{
	guards[index] = NULL;
}

/* Whether the call is kept, and its stack. Inline, so that a stack has no frame more to unwind. */
static ALWAYS_INLINE void wrapper_decide(struct wrapper *wrapper, const struct backend *backend)
{
	bool is_minimal = backend->functions[wrapper->call.binding->function].is_minimal;
	/* A subscriber's own call is not kept. */
	bool kept = toggle_is_on() && (is_minimal || !session_is_minimal) && !is_in_callback;

	wrapper->backend = backend;
	wrapper->call.kept = kept;
	wrapper->is_reported = kept && session_reports;
	wrapper->stack = unlikely(kept && is_minimal && session_takes_stacks)
				 ? stack_take()
				 : (struct stack_reference){ 0, 0 };
}

/* Which of the fast paths a call can take, if any. */
static ALWAYS_INLINE enum wrapper_path wrapper_path(const struct backend *backend, unsigned index,
						    const struct binding *binding)
{
	if (unlikely(!__atomic_load_n(&binding->real, __ATOMIC_ACQUIRE) || guards[index]))
		return PATH_GENERAL;

	uint32_t reading = toggle_read();

	if (!reading)
		return PATH_PAUSED;
	if (unlikely(reading != TOGGLE_RECORDS))
		return PATH_GENERAL;
	if (likely(backend->path == PATH_TALLY) || backend->path != PATH_GENERAL)
		return backend->path;
	if (backend->enabled && session->mode == MODE_MINIMAL &&
	    !backend->functions[binding->function].is_minimal)
		return PATH_PAUSED;
	return PATH_GENERAL;
}

/* NULL until the thread has made this call. */
static ALWAYS_INLINE struct counter_row *wrapper_row(unsigned index, unsigned function)
{
	struct counter_row **rows = thread_counters.call_rows[index];

	return likely(rows) ? rows[function] : NULL;
}

/* Also stores which call the thread is in, and since when, in case it dies there. */
static ALWAYS_INLINE struct stopwatch stopwatch_start(struct counter_row *row, uint64_t ticks)
{
	struct thread_record *thread = thread_counters.record;
	uint32_t outer_call = thread->current_call;
	/* Each depth has its own start, so an inner call has no outer one's to put back. */
	uint32_t depth = (outer_call + 1) % CALL_DEPTHS;

	thread->call_start_ticks[depth] = ticks;
	__atomic_store_n(&thread->current_call, row->name + depth, __ATOMIC_RELEASE);
	return (struct stopwatch){ row, thread, outer_call };
}

/* Another core's counter may be behind. */
static ALWAYS_INLINE uint64_t ticks_between(uint64_t start, uint64_t stop)
{
	return likely((int64_t)(stop - start) >= 0) ? stop - start : 0;
}

static ALWAYS_INLINE void stopwatch_stop(struct stopwatch watch, const struct backend *backend,
					 uint64_t start, uint64_t stop, bool failed, int64_t status)
{
	if (unlikely(watch.outer_call))
		row_distribution(watch.row)->nested_ticks += ticks_between(start, stop);
	if (unlikely(failed))
		failure_count(backend, watch.row, status, ticks_between(start, stop));
	else
		row_add_time(watch.row, stop - start, start);
	watch.thread->current_call = watch.outer_call;
}
