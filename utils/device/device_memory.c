#include "utils/device/device_memory.h"

#include <stdlib.h>
#include <sys/queue.h>

#include "generated/own_event_writers.h"
#include "utils/base/forks.h"
#include "utils/base/lock.h"
#include "utils/device/memory_rows.h"
#include "utils/record/backend.h"
#include "utils/record/loss.h"
#include "utils/record/names.h"
#include "utils/sinks/events/tracer_events.h"
#include "utils/stacks/stacks.h"
#include "utils/toggle/toggle.h"

struct allocation {
	LIST_ENTRY(allocation) link; /* a view is in no list */
	struct allocation_request request;
	const struct backend *backend;
	struct name *function;
	uint64_t number;
	unsigned references; /* the application's */
	unsigned views;
	struct allocation *viewed;
	struct memory_row *device;
	struct memory_record *caller; /* or NULL */
	bool is_counted;	      /* it was made while recording was on */
	bool is_recorded;	      /* or it was still there when that began */
	bool is_gone;		      /* only views keep it */
};

LIST_HEAD(allocation_list, allocation);

bool device_memory_is_behind;

static struct handle_map tables[BACKEND_COUNT];
static struct allocation_list recorded, unrecorded;
static uint64_t latest_number;

/* `call` is NULL for one that was made while recording was off. */
static void record(struct allocation *allocation, const struct ended_call *call, uint32_t stack)
{
	struct device_identity device = device_identity(allocation->request.device);

	allocation->is_recorded = true;
	LIST_INSERT_HEAD(&recorded, allocation, link);
	memory_row_note_peak(allocation->device);
	if (!session_keeps_events)
		return;

	uint64_t now = call ? call->end_ticks : session_ticks();
	char *event = EVENT_BEGIN(
		allocate, .backend = allocation->backend->name,
		.name = name_text(allocation->function), .device_name = name_text(device.name),
		.device = (uintptr_t)device.handle, .subdevice = (uintptr_t)device.subdevice,
		.address = allocation->request.handle, .bytes = allocation->request.bytes,
		.held = allocation->device->held, .call_time = call ? call->start_ticks : now,
		.is_earlier = !call, .stack = stack_id_at(stack));

	if (event)
		stream_commit(event, now);
}

void device_memory_catch_up(void)
{
	for (struct allocation *each; (each = LIST_FIRST(&unrecorded));) {
		LIST_REMOVE(each, link);
		record(each, NULL, 0);
	}
	device_memory_is_behind = false;
}

/* `call` is NULL if no call freed it. */
static void end(struct allocation *allocation, const struct ended_call *call)
{
	uint64_t bytes = allocation->request.bytes;

	LIST_REMOVE(allocation, link);
	allocation->is_gone = true;
	memory_row_hold(allocation->device, -(int64_t)bytes);
	if (call && allocation->is_counted)
		memory_row_count_free(allocation->device, allocation->caller, bytes);
	if (!allocation->is_recorded || !session_keeps_events)
		return;

	uint64_t now = call ? call->end_ticks : session_ticks();
	char *event = EVENT_BEGIN(free, .backend = allocation->backend->name,
				  .address = allocation->request.handle, .bytes = bytes,
				  .held = allocation->device->held,
				  .call_time = call ? call->start_ticks : now, .is_freed = !!call);

	if (event)
		stream_commit(event, now);
}

static void leave_table(const struct allocation *allocation)
{
	struct handle_map *table = &tables[allocation->backend->index];

	if (handle_map_get(table, allocation->request.handle) == allocation)
		handle_map_remove(table, allocation->request.handle);
}

/* Ends it if nothing keeps it, and then likewise what it views. */
static void end_if_unused(struct allocation *allocation, const struct ended_call *call)
{
	while (allocation && !allocation->references && !allocation->views) {
		struct allocation *viewed = allocation->viewed;

		leave_table(allocation);
		if (viewed)
			viewed->views--;
		else if (!allocation->is_gone)
			end(allocation, call);
		free(allocation);
		allocation = viewed;
	}
}

/* For one that went with no call of its own. It may be NULL. */
static void abandon(struct allocation *allocation)
{
	if (allocation)
		allocation->references = 0;
	end_if_unused(allocation, NULL);
}

static void hold(struct allocation *allocation, const struct ended_call *call, bool is_on,
		 uint32_t stack)
{
	uint64_t bytes = allocation->request.bytes;

	if (is_on)
		device_memory_catch_up();
	memory_row_hold(allocation->device, (int64_t)bytes);
	if (!is_on) {
		LIST_INSERT_HEAD(&unrecorded, allocation, link);
		device_memory_is_behind = true;
		return;
	}
	allocation->is_counted = true;
	allocation->caller = stack ? memory_row_of_caller(call, stack) : NULL;
	record(allocation, call, stack);
	memory_row_count_allocation(allocation->device, allocation->caller, bytes);
}

void device_memory_add(const struct ended_call *call, const struct allocation_request *request)
{
	if (!request->handle || (!request->device && !request->viewed))
		return;

	struct handle_map *table = &tables[call->backend->index];
	struct allocation *allocation = malloc(sizeof(*allocation));
	bool is_on = toggle_is_on();
	uint32_t stack = is_on && session_takes_stacks && !request->viewed ? stack_here() : 0;

	if (!allocation) {
		loss_count(LOSS_MEMORY, 0);
		return;
	}
	tracer_lock();
	/* The runtime has given the handle out again, so what had it went in a way not seen. */
	abandon(handle_map_remove(table, request->handle));
	*allocation = (struct allocation){
		.request = *request,
		.backend = call->backend,
		.function = call->function,
		.number = ++latest_number,
		.references = 1,
		.viewed = request->viewed ? handle_map_get(table, request->viewed) : NULL,
		.device = request->viewed ? NULL : memory_row_of(call->backend, request->device),
	};
	if (!(allocation->viewed || allocation->device) ||
	    !handle_map_put(table, request->handle, allocation))
		free(allocation);
	else if (allocation->viewed)
		allocation->viewed->views++;
	else
		hold(allocation, call, is_on, stack);
	tracer_unlock();
}

void device_memory_retain(const struct backend *backend, uintptr_t handle)
{
	tracer_lock();

	struct allocation *allocation = handle_map_get(&tables[backend->index], handle);

	if (allocation)
		allocation->references++;
	tracer_unlock();
}

void device_memory_begin_release(struct memory_release *release, const struct backend *backend,
				 uintptr_t handle)
{
	bool is_on = toggle_is_on();

	tracer_lock();

	struct allocation *allocation = handle_map_get(&tables[backend->index], handle);

	*release = (struct memory_release){ .backend = backend, .handle = handle };
	if (is_on)
		device_memory_catch_up();
	if (allocation && allocation->references) {
		release->is_known = true;
		release->bytes = allocation->request.bytes;
		if (!--allocation->references && !allocation->views) {
			leave_table(allocation);
			release->last = allocation;
		}
	}
	tracer_unlock();
}

void device_memory_end_release(const struct memory_release *release, const struct ended_call *call)
{
	tracer_lock();
	end_if_unused(release->last, call);
	tracer_unlock();
}

void device_memory_cancel_release(const struct memory_release *release)
{
	tracer_lock();
	if (release->last)
		handle_map_put(&tables[release->backend->index], release->handle, release->last);
	if (release->is_known)
		device_memory_retain(release->backend, release->handle);
	tracer_unlock();
}

/* One that is being freed has left the table, and is that call's to end. */
static void end_those_of(struct allocation_list *list, const struct backend *backend,
			 const void *context)
{
	struct handle_map *table = &tables[backend->index];

	for (struct allocation *each = LIST_FIRST(list), *next; each; each = next) {
		next = LIST_NEXT(each, link);
		if (each->request.context == context &&
		    handle_map_get(table, each->request.handle) == each) {
			leave_table(each);
			end(each, NULL);
			abandon(each);
		}
	}
}

void device_memory_end_context(const struct backend *backend, const void *context)
{
	if (!context)
		return;
	tracer_lock();
	end_those_of(&recorded, backend, context);
	end_those_of(&unrecorded, backend, context);
	tracer_unlock();
}

uint64_t device_memory_number(const struct backend *backend, uintptr_t handle)
{
	tracer_lock();

	const struct allocation *allocation = handle_map_get(&tables[backend->index], handle);
	uint64_t number = allocation ? allocation->number : 0;

	tracer_unlock();
	return number;
}

static void reset_in_child(void)
{
	for (size_t i = 0; i < COUNT_OF(tables); i++)
		fork_abandon_map(&tables[i]);
	LIST_INIT(&recorded);
	LIST_INIT(&unrecorded);
	device_memory_is_behind = false;
}
RESET_AFTER_FORK(reset_in_child);
