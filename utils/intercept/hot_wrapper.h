/*
 * The steps of wrapper.h for a hot function that has hooks. A tally's and a trace's work is inline,
 * where the function's tables are constants. Anything else goes to the general steps.
 */
#pragma once

#include "utils/intercept/wrapper.h"

/* What the generator knows of the function. */
struct hot_function {
	struct backend *backend;
	unsigned index; /* the backend's */
	const struct event_tables *events;
	unsigned number;
	unsigned parameter_count;
};

static ALWAYS_INLINE bool hot_wrapper_open(struct wrapper *wrapper, struct hot_function function,
					   const struct stub_frame *stub)
{
	const struct binding *binding = stub->binding;
	enum wrapper_path path = wrapper_path(function.backend, function.index, binding);

	if (unlikely(path != PATH_TALLY && path != PATH_TRACE))
		return wrapper_open(wrapper, function.backend, stub);
	wrapper_raise_guard(function.index, binding, stub);
	wrapper->call = (struct call){ .binding = binding, .kept = true };
	wrapper->backend = function.backend;
	wrapper->is_reported = path == PATH_TRACE;
	wrapper->stack.offset = 0;
	return true;
}

/* Returns the path that hot_wrapper_end() must follow. */
static ALWAYS_INLINE enum wrapper_path
hot_wrapper_begin(struct wrapper *wrapper, struct hot_function function, const uint64_t *words)
{
	struct call *call = &wrapper->call;
	struct counter_row *row = wrapper_row(function.index, function.number);
	enum wrapper_path path = function.backend->path;
	char *entry = NULL;

	if (unlikely(!call->kept || !row || (path != PATH_TALLY && path != PATH_TRACE))) {
		wrapper_begin(wrapper, words);
		return PATH_GENERAL;
	}
	if (path == PATH_TRACE)
		entry = call_event_write_quickly(function.events, ENTRY_OF(function.number), words,
						 false, words, function.parameter_count);
	call->start_ticks = clock_cycles() - call->advanced_ticks;
	wrapper->watch = stopwatch_start(row, call->start_ticks);
	call_event_commit(entry, call->start_ticks);
	return path;
}

static ALWAYS_INLINE void hot_wrapper_end(struct wrapper *wrapper, struct hot_function function,
					  enum wrapper_path path, const uint64_t *words,
					  bool returns, bool failed, int64_t status)
{
	struct call *call = &wrapper->call;

	if (unlikely(path == PATH_GENERAL)) {
		wrapper_end(wrapper, words, returns, failed, status);
		return;
	}
	call->end_ticks = clock_cycles();
	stopwatch_stop(wrapper->watch, function.backend, call->start_ticks, call->end_ticks, failed,
		       status);
	if (path == PATH_TRACE)
		call_event_commit(call_event_write_quickly(function.events,
							   EXIT_OF(function.number), words, failed,
							   &(uint64_t){ failed }, 1),
				  call->end_ticks);
}
