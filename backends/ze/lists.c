#include "backends/ze/lists.h"

#include <stdlib.h>

#include "utils/base/handle_map.h"
#include "utils/record/loss.h"

/* Of API 1.7 and 1.9. A program may use them whether or not our headers have them. */
#define QUEUE_FLAG_IN_ORDER 2
#define LIST_FLAG_IN_ORDER 8
#define LIST_FLAG_CLONEABLE 16

static struct handle_map lists;

struct ze_list *ze_list_find(const void *handle)
{
	struct ze_list *list = handle_map_get(&lists, (uintptr_t)handle);

	return list && list->handle ? list : NULL;
}

struct ze_step *ze_list_add_step(struct ze_list *list, enum ze_step_kind kind,
				 struct ze_event *event, struct ze_event *checkpoint)
{
	if (!list->steps || list->step_count == list->step_capacity) {
		size_t capacity = list->step_capacity * 2 + 4;
		void *larger = reallocarray(list->steps, capacity, sizeof(*list->steps));

		if (!larger) {
			loss_count(LOSS_MEMORY, 0);
			return NULL;
		}
		list->steps = larger;
		list->step_capacity = capacity;
	}
	list->steps[list->step_count] =
		(struct ze_step){ .kind = kind,
				  .event = ze_event_retain(event),
				  .checkpoint = ze_event_retain(checkpoint) };
	return &list->steps[list->step_count++];
}

struct ze_event *ze_list_append_own_signal(struct ze_list *list)
{
	struct ze_event *own = ze_take_event(list);

	if (!own ||
	    ZE(list->context->runtime, zeCommandListAppendSignalEvent)(list->handle, own->handle)) {
		ze_event_release(own);
		return NULL;
	}
	own->is_checkpoint = true;
	if (list->is_immediate)
		ze_event_arm(own, list, NULL);
	else
		ze_list_add_step(list, STEP_SIGNAL, own, NULL);
	return own;
}

void ze_list_signal_progress(struct ze_list *list)
{
	if (list->needs_progress_signal)
		ze_event_release(ze_list_append_own_signal(list));
	list->needs_progress_signal = false;
}

/* The device has finished with a list that is reset or destroyed. */
static void release_step_event(struct ze_event *event)
{
	if (event && event->kind == EVENT_OWN) {
		event->is_armed &= !event->is_ambiguous;
		event->is_ambiguous = false;
		event->needs_reset = true; /* also if it ran unseen */
	}
	ze_event_release(event);
}

void ze_list_empties(ze_command_list_handle_t handle)
{
	struct ze_list *list = ze_list_find(handle);

	if (!list)
		return;
	for (struct ze_step *step = list->steps; step < list->steps + list->step_count; step++) {
		release_step_event(step->event);
		release_step_event(step->checkpoint);
	}
	ze_copies -= list->copies;
	list->step_count = list->mutations = list->copies = 0;
	list->needs_progress_signal = list->has_had_kernels = false;
	list->emptied_at = ze_sequence;
}

void ze_list_ends(ze_command_list_handle_t handle)
{
	struct ze_list *list = ze_list_find(handle);

	if (!list)
		return;
	ze_capture_ends(handle);
	ze_list_empties(handle);
	free(list->steps);
	list->steps = list->handle = NULL;
	list->step_capacity = 0;
	list->capture.origin = NULL;
}

void ze_list_gets_kernels(ze_command_list_handle_t handle)
{
	struct ze_list *list = ze_list_find(handle);

	if (list)
		list->has_had_kernels = true;
}

/* False for a library that only passes some functions on to the loader. */
static bool has_what_we_call(const struct runtime *runtime)
{
	return ZE(runtime, zeEventPoolCreate) && ZE(runtime, zeEventPoolDestroy) &&
	       ZE(runtime, zeEventCreate) && ZE(runtime, zeEventDestroy) &&
	       ZE(runtime, zeEventHostReset) && ZE(runtime, zeEventQueryStatus) &&
	       ZE(runtime, zeEventQueryKernelTimestamp) && ZE(runtime, zeMemAllocHost) &&
	       ZE(runtime, zeMemFree) && ZE(runtime, zeCommandListCreate) &&
	       ZE(runtime, zeCommandListAppendMemoryCopy) && ZE(runtime, zeCommandListDestroy) &&
	       ZE(runtime, zeCommandListAppendBarrier) &&
	       ZE(runtime, zeCommandListAppendEventReset) &&
	       ZE(runtime, zeCommandListAppendSignalEvent) &&
	       ZE(runtime, zeCommandListAppendWaitOnEvents) &&
	       ZE(runtime, zeCommandListAppendQueryKernelTimestamps);
}

/* `like` has the list's ordinal and flags. */
static void add(struct runtime *runtime, void *handle, ze_context_handle_t context,
		ze_device_handle_t device, struct ze_list like)
{
	struct ze_list *list =
		handle ? handle_map_get_or_make(&lists, (uintptr_t)handle, sizeof(*list)) : NULL;

	if (!list)
		return;
	ze_list_ends(handle);
	list->context = ze_context(runtime, context);
	list->device = ze_device(runtime, device);
	if (!list->context || !list->device || !has_what_we_call(runtime))
		return;
	list->handle = handle;
	list->ordinal = like.ordinal;
	list->is_queue = like.is_queue;
	list->is_immediate = like.is_immediate;
	list->is_synchronous = like.is_synchronous;
	list->is_in_order = like.is_in_order;
	list->is_cloneable = like.is_cloneable;
	list->runs_kernels = like.ordinal < 64 && list->device->compute_groups >> like.ordinal & 1;
	list->pending.out_of_order = like.is_queue || !(like.is_in_order || like.is_synchronous);
	list->context->has_converting_list |= ze_list_converts_events(list);
	list->context->has_unordered_list |= list->pending.out_of_order && !like.is_queue;
}

void ze_executor_created(const struct call *call, ze_context_handle_t context,
			 ze_device_handle_t device, const ze_command_queue_desc_t *description,
			 const void *handle, bool is_queue)
{
	add(call->binding->runtime, *(void *const *)handle, context, device,
	    (struct ze_list){ .ordinal = description->ordinal,
			      .is_queue = is_queue,
			      .is_immediate = !is_queue,
			      .is_in_order = description->flags & QUEUE_FLAG_IN_ORDER,
			      .is_synchronous =
				      description->mode == ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS });
}

void ze_list_created(const struct call *call, ze_context_handle_t context,
		     ze_device_handle_t device, const ze_command_list_desc_t *description,
		     const ze_command_list_handle_t *handle)
{
	add(call->binding->runtime, *handle, context, device,
	    (struct ze_list){ .ordinal = description->commandQueueGroupOrdinal,
			      .is_in_order = description->flags & LIST_FLAG_IN_ORDER,
			      .is_cloneable = description->flags & LIST_FLAG_CLONEABLE });
}
