/* Where an event of ours replaced the application's, queries about that one go to ours. */
#include <stdlib.h>

#include "backends/ze/lists.h"
#include "utils/base/checked_copy.h"

#define MAX_QUERIED_EVENTS (1u << 20)

void ze_use_substitute(ze_event_handle_t *handle)
{
	const struct ze_event *event = ze_known_event(*handle);

	if (event && event->substitute && ze_event_is_usable(event->substitute))
		*handle = event->substitute->handle;
}

/* The application's own event decides whether the call waits, and whether it fails. */
ze_result_t ze_query_timestamp(const struct call *call, ze_event_handle_t handle,
			       ze_kernel_timestamp_result_t *times)
{
	__typeof__(&zeEventQueryKernelTimestamp) query =
		REAL(call->binding, zeEventQueryKernelTimestamp);
	ze_result_t status = query(handle, times);
	ze_event_handle_t substitute = handle;

	ze_lock();
	ze_use_substitute(&substitute);
	ze_unlock();
	return status || substitute == handle ? status : query(substitute, times);
}

static ze_result_t ask(const struct call *call, ze_event_handle_t handle, uint64_t timeout)
{
	return call->binding->function == ID_zeEventQueryStatus
		       ? REAL(call->binding, zeEventQueryStatus)(handle)
		       : REAL(call->binding, zeEventHostSynchronize)(handle, timeout);
}

/*
 * Intel's driver prints a kernel's output when the host waits for the kernel's own event. And after
 * a launch in an in-order immediate list it answers for that launch, even with no reset.
 */
ze_result_t ze_wait_for_event(const struct call *call, ze_event_handle_t handle, uint64_t timeout)
{
	ze_result_t status = ask(call, handle, timeout);
	bool prints = call->binding->function == ID_zeEventHostSynchronize;

	if (status)
		return status;
	ze_lock();

	const struct ze_event *event = ze_known_event(handle);
	bool decides = event && event->follows_substitute;
	struct ze_event *ours = event && (prints || decides) ? event->substitute : NULL;

	ours = ours && ze_event_is_usable(ours) ? ze_event_retain(ours) : NULL;
	ze_unlock();
	if (ours) {
		status = ask(call, ours->handle, decides ? timeout : 0);
		ze_lock();
		ze_event_release(ours);
		ze_unlock();
	}
	return decides ? status : ZE_RESULT_SUCCESS;
}

ze_result_t ze_query_event(const struct call *call, ze_event_handle_t handle)
{
	return ze_wait_for_event(call, handle, 0);
}

/* A regular list asks at each execution, so the event's substitute must not change again. */
static struct ze_event *substitute_for(struct ze_list *list, ze_event_handle_t handle)
{
	struct ze_event *event = handle ? ze_application_event(handle) : NULL;

	if (!event || list->is_immediate)
		return event ? event->substitute : NULL;
	event->keeps_substitute = true;
	if (event->substitute)
		ze_list_add_step(list, STEP_HOLD, event->substitute, NULL);
	else if (!ze_event_if_read(list, event))
		event->kind = EVENT_IRREPLACEABLE;
	return event->substitute;
}

/* An immediate list's substitutes are not reused until it has gone past the query. */
static void keep_until_read(struct ze_list *list, uint32_t count, const ze_event_handle_t *asked)
{
	struct ze_event *mark = ze_list_append_own_signal(list);

	for (uint32_t i = 0; i < count; i++) {
		struct ze_event *substitute = substitute_for(list, asked[i]);

		if (substitute)
			ze_event_assign(&substitute->reusable_after, mark);
	}
	ze_event_release(mark);
}

ze_result_t ze_append_timestamp_query(const struct call *call, ze_command_list_handle_t handle,
				      uint32_t count, ze_event_handle_t *asked, void *results,
				      const size_t *offsets, ze_event_handle_t signal,
				      uint32_t wait_count, ze_event_handle_t *waits)
{
	ze_event_handle_t *events =
		count <= MAX_QUERIED_EVENTS ? calloc(count, sizeof(ze_event_handle_t)) : NULL;
	bool is_readable = events && checked_copy(events, asked, count * sizeof(ze_event_handle_t));
	bool differs = false;

	ze_lock();

	struct ze_list *list = is_readable ? ze_list_find(handle) : NULL;

	if (ze_is_captured(list, NULL, 0, NULL))
		list = NULL;
	for (uint32_t i = 0; list && i < count; i++) {
		const struct ze_event *substitute = substitute_for(list, events[i]);

		if (substitute)
			events[i] = substitute->handle;
		differs |= substitute != NULL;
	}
	ze_unlock();

	ze_result_t status = REAL(call->binding, zeCommandListAppendQueryKernelTimestamps)(
		handle, count, differs ? events : asked, results, offsets, signal, wait_count,
		waits);

	free(events);
	if (differs && !status && list->is_immediate && !list->is_synchronous) {
		ze_lock();
		keep_until_read(list, count, asked);
		ze_unlock();
	}
	return status;
}
