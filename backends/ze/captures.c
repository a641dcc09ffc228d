/* Work in a graph capture is only a host call. A list joins by waiting for a captured event. */
#include "backends/ze/lists.h"
#include "utils/base/checked_copy.h"

static unsigned open_captures;
unsigned ze_unknown_captures;

static bool is_open(struct ze_capture capture)
{
	return capture.origin && capture.origin->capture.number == capture.number;
}

void ze_capture_began(ze_command_list_handle_t handle)
{
	struct ze_list *list = ze_list_find(handle);

	if (list)
		list->capture = (struct ze_capture){ list, ++ze_sequence };
	++*(list ? &open_captures : &ze_unknown_captures);
}

void ze_capture_ends(ze_command_list_handle_t handle)
{
	struct ze_list *list = ze_list_find(handle);

	if (list && list->capture.origin == list) {
		list->capture = (struct ze_capture){ NULL, 0 };
		open_captures--;
	} else if (!list && ze_unknown_captures) {
		ze_unknown_captures--;
	}
}

bool ze_is_captured(struct ze_list *list, ze_event_handle_t handle, uint32_t wait_count,
		    const ze_event_handle_t *waits)
{
	ze_event_handle_t awaited;

	if (likely(!open_captures) || !list || !list->is_immediate)
		return false;
	for (uint32_t i = 0; i < wait_count && !is_open(list->capture) &&
			     checked_copy(&awaited, &waits[i], sizeof(ze_event_handle_t));
	     i++) {
		const struct ze_event *event = ze_known_event(awaited);

		if (event && is_open(event->capture))
			list->capture = event->capture;
	}
	if (!is_open(list->capture))
		return false;

	struct ze_event *event = handle ? ze_application_event(handle) : NULL;

	if (event) {
		event->capture = list->capture;
		ze_event_assign(&event->substitute, NULL);
		/* The graph will signal or reset it unseen. */
		if (event->kind == EVENT_TIMESTAMPED || event->kind == EVENT_CONVERTIBLE)
			event->kind = EVENT_PLAIN;
	}
	return true;
}
