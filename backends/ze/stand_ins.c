/* Where the application asks for an event's times, the event of ours that has them answers. */
#include <stdlib.h>

#include "backends/ze/lists.h"
#include "backends/ze/lock.h"
#include "utils/base/checked_copy.h"

#define MAX_QUERIED_EVENTS (1u << 20)

void ze_ask_stand_in(const struct call *call, ze_event_handle_t *handle)
{
	ze_lock();

	const struct ze_event *event = ze_known_event(*handle);

	/* One that is pinned may still have an earlier command's times. */
	if (event && event->stand_in &&
	    (!event->pinned || !ZE(call->binding->runtime, zeEventQueryStatus)(*handle)))
		*handle = event->stand_in->handle;
	ze_unlock();
}

/* A regular list asks at each execution, so what answers for the event must not change again. */
static struct ze_event *stand_in_for(const struct ze_list *list, ze_event_handle_t handle)
{
	struct ze_event *event = list->is_immediate || !handle ? ze_known_event(handle)
							       : ze_application_event(handle);

	if (!event || list->is_immediate || event->kind == EVENT_TIMESTAMPED)
		return event ? event->stand_in : NULL;
	if (!event->pinned)
		event->pinned = ze_event_retain(event->stand_in);
	if (!event->pinned)
		event->kind = EVENT_UNTOUCHABLE;
	return event->pinned;
}

/* Returns the events to ask in their place, or NULL if they are the same. */
static ze_event_handle_t *stand_ins_for(ze_command_list_handle_t list_handle, uint32_t count,
					const ze_event_handle_t *asked)
{
	ze_event_handle_t *handles =
		count <= MAX_QUERIED_EVENTS ? calloc(count, sizeof(ze_event_handle_t)) : NULL;
	bool differs = false;

	if (handles && checked_copy(handles, asked, count * sizeof(ze_event_handle_t))) {
		ze_lock();

		struct ze_list *list = ze_list_find(list_handle);

		for (uint32_t i = 0; list && i < count; i++) {
			struct ze_event *stand_in = stand_in_for(list, handles[i]);

			if (stand_in && ze_list_add_step(list, STEP_HOLD, stand_in)) {
				handles[i] = stand_in->handle;
				differs = true;
			}
		}
		ze_unlock();
	}
	if (differs)
		return handles;
	free(handles);
	return NULL;
}

ze_result_t ze_append_timestamp_query(const struct call *call, ze_command_list_handle_t list,
				      uint32_t count, ze_event_handle_t *asked, void *results,
				      const size_t *offsets, ze_event_handle_t signal,
				      uint32_t wait_count, ze_event_handle_t *waits)
{
	ze_event_handle_t *stand_ins = stand_ins_for(list, count, asked);
	ze_result_t status = REAL(call->binding, zeCommandListAppendQueryKernelTimestamps)(
		list, count, stand_ins ? stand_ins : asked, results, offsets, signal, wait_count,
		waits);

	free(stand_ins);
	return status;
}
