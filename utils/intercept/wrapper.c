#include "utils/intercept/wrapper.h"

#include "utils/intercept/leaving.h"
#include "utils/intercept/linked.h"
#include "utils/record/session.h"

static const struct binding *binding_of(struct backend *backend, const struct stub_frame *stub)
{
	const struct binding *binding = stub->binding;
	size_t place = ((uintptr_t)binding - (uintptr_t)backend->linked) / sizeof(*binding);

	if (linked_is_bound(binding))
		return binding;
	/* The binding of a linked call is all zeros until it is bound. */
	return linked_resolve(backend, place < backend->function_count ? place : binding->function,
			      stub->return_address);
}

static NOT_INLINE bool open_in_general(struct wrapper *wrapper, struct backend *backend,
				       const struct stub_frame *stub)
{
	const struct binding *binding = binding_of(backend, stub);
	unsigned index = backend->index;

	wrapper->call = (struct call){ .binding = binding };
	if (unlikely(!binding || !backend->enabled) ||
	    (unlikely(guards[index]) &&
	     !leaving_has_happened(index, (uintptr_t)stub, stub->return_address)))
		return false;
	wrapper_raise_guard(index, binding, stub);
	wrapper_decide(wrapper, backend);
	return true;
}

static NOT_INLINE void begin_in_general(struct wrapper *wrapper, const uint64_t *words)
{
	const struct backend *backend = wrapper->backend;
	struct call *call = &wrapper->call;
	unsigned function = call->binding->function;

	if (session_has_subscribers)
		calls_notify_entry(&wrapper->notice, backend->index, function, words);

	char *entry = session_keeps_events
			      ? call_event_write(backend->events, ENTRY_OF(function), words, false)
			      : NULL;
	struct counter_row *row = wrapper_row(backend->index, function);

	if (unlikely(!row))
		row = thread_add_call_row(backend, function);
	call->start_ticks = session_ticks() - call->advanced_ticks;
	wrapper->watch =
		likely(row) ? stopwatch_start(row, call->start_ticks) : (struct stopwatch){ 0 };
	call_event_commit(entry, call->start_ticks);
}

static NOT_INLINE void end_in_general(struct wrapper *wrapper, const uint64_t *words, bool returns,
				      bool failed, int64_t status)
{
	struct call *call = &wrapper->call;
	uint64_t stop = call->end_ticks = session_ticks();
	uint64_t ticks = ticks_between(call->start_ticks, stop);

	if (likely(wrapper->watch.row))
		stopwatch_stop(wrapper->watch, wrapper->backend, call->start_ticks, stop, failed,
			       status);
	if (unlikely(wrapper->stack.offset))
		stack_count_call(wrapper->stack, wrapper->watch.row, failed ? 0 : ticks);
	if (session_keeps_events)
		call_event_commit(call_event_write(wrapper->backend->events,
						   EXIT_OF(call->binding->function), words, failed),
				  stop);
	if (session_has_subscribers)
		calls_notify_exit(&wrapper->notice, returns, failed, call->start_ticks, stop);
}

/* The steps themselves do only a tally's work, for which they need to save no registers. */

bool wrapper_open(struct wrapper *wrapper, struct backend *backend, const struct stub_frame *stub)
{
	const struct binding *binding = stub->binding;
	unsigned index = backend->index;

	if (wrapper_path(backend, index, binding) != PATH_TALLY)
		return open_in_general(wrapper, backend, stub);
	wrapper_raise_guard(index, binding, stub);
	wrapper->call = (struct call){ .binding = binding, .kept = true };
	wrapper->backend = backend;
	wrapper->is_reported = false;
	wrapper->stack.offset = 0;
	return true;
}

void wrapper_begin(struct wrapper *wrapper, const uint64_t *words)
{
	struct call *call = &wrapper->call;
	const struct backend *backend = wrapper->backend;
	struct counter_row *row = wrapper_row(backend->index, call->binding->function);

	wrapper->is_only_counted = call->kept && row && backend->path == PATH_TALLY;
	if (wrapper->is_only_counted) {
		call->start_ticks = clock_cycles() - call->advanced_ticks;
		wrapper->watch = stopwatch_start(row, call->start_ticks);
	} else if (call->kept) {
		begin_in_general(wrapper, words);
	}
}

void wrapper_end(struct wrapper *wrapper, const uint64_t *words, bool returns, bool failed,
		 int64_t status)
{
	struct call *call = &wrapper->call;

	if (wrapper->is_only_counted) {
		call->end_ticks = clock_cycles();
		stopwatch_stop(wrapper->watch, wrapper->backend, call->start_ticks, call->end_ticks,
			       failed, status);
	} else if (call->kept) {
		end_in_general(wrapper, words, returns, failed, status);
	}
}
