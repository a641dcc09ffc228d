/* For --hash-transfers: where a copy's data is, on both sides. The driver has not checked the
 * arguments yet. A regular list's copies are hashed at each execution. */
#include <sys/param.h>

#include "backends/ze/lists.h"
#include "utils/base/checked_copy.h"

/* What the call that this thread is in is about to append. */
static THREAD_LOCAL struct host_transfer appended;

struct reading {
	struct runtime *runtime;
	ze_context_handle_t context;
	ze_device_handle_t device;
	uint32_t ordinal;
	/* Our own. */
	ze_command_list_handle_t list;
	ze_event_pool_handle_t pool;
	ze_event_handle_t event;
};

static bool all_is_done(UNUSED const void *context)
{
	pending_collect_all(&ze_backend);
	return !pending_any();
}

static ze_result_t status_of(const struct reading *reading)
{
	return ZE(reading->runtime, zeEventHostSynchronize)(reading->event, 0);
}

static bool has_ended(const void *reading)
{
	return status_of(reading) != ZE_RESULT_NOT_READY;
}

static bool make_own_objects(struct reading *reading)
{
	const ze_command_queue_desc_t list = { .stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC,
					       .ordinal = reading->ordinal,
					       .mode = ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS };
	const ze_event_pool_desc_t pool = { .stype = ZE_STRUCTURE_TYPE_EVENT_POOL_DESC,
					    .flags = ZE_EVENT_POOL_FLAG_HOST_VISIBLE,
					    .count = 1 };
	const ze_event_desc_t event = { .stype = ZE_STRUCTURE_TYPE_EVENT_DESC,
					.signal = ZE_EVENT_SCOPE_FLAG_HOST };
	struct runtime *runtime = reading->runtime;

	return !ZE(runtime, zeCommandListCreateImmediate)(reading->context, reading->device, &list,
							  &reading->list) &&
	       !ZE(runtime, zeEventPoolCreate)(reading->context, &pool, 1, &reading->device,
					       &reading->pool) &&
	       !ZE(runtime, zeEventCreate)(reading->pool, &event, &reading->event);
}

/* In a list of our own, once the application's are idle. One that does not end is left alone. */
static enum read_result read_memory(const void *context, const struct device_place *place, void *to)
{
	struct reading reading = *(const struct reading *)context;
	struct runtime *runtime = reading.runtime;
	enum read_result result = READ_FAILED;

	if (transfer_hashes_wait_until(all_is_done, NULL) && make_own_objects(&reading) &&
	    !ZE(runtime, zeCommandListAppendMemoryCopy)(reading.list, to,
							(const void *)place->offset, place->length,
							reading.event, 0, NULL)) {
		if (!transfer_hashes_wait_until(has_ended, &reading))
			return READ_ABANDONED;
		result = status_of(&reading) ? READ_FAILED : READ_DONE;
	}
	if (reading.list)
		ZE(runtime, zeCommandListDestroy)(reading.list);
	if (reading.event)
		ZE(runtime, zeEventDestroy)(reading.event);
	if (reading.pool)
		ZE(runtime, zeEventPoolDestroy)(reading.pool);
	return result;
}

static void add(const struct call *call, const void *executor, const struct host_transfer *transfer)
{
	ze_lock();

	struct ze_list *list = ze_list_find(executor);
	bool runs = list && (list->is_queue || list->is_immediate) &&
		    !ze_is_captured(list, NULL, 0, NULL);
	struct reading reading = { .runtime = call->binding->runtime };

	if (runs) {
		reading.context = list->context->handle;
		reading.device = list->device->handle;
		reading.ordinal = list->ordinal;
	}
	ze_unlock();
	if (runs && call->kept)
		transfer_hashes_add(transfer, transfer->place.object ? NULL : read_memory,
				    &reading);
}

static void add_appended(const struct call *call, ze_command_list_handle_t handle,
			 struct host_transfer transfer)
{
	appended = transfer;
	add(call, handle, &transfer);
}

void ze_hash_copy(const struct call *call, ze_command_list_handle_t handle, const void *source,
		  const void *destination, size_t bytes)
{
	if (session_hashes_transfers)
		add_appended(call, handle,
			     transfer_between(allocations_direction(source, destination),
					      (uintptr_t)source, (uintptr_t)destination, bytes));
}

static struct host_data region_at(const void *start, const ze_copy_region_t *given, uint32_t pitch,
				  uint32_t layer_pitch)
{
	ze_copy_region_t region;

	if (!checked_copy(&region, given, sizeof(region)))
		return (struct host_data){ 0 };

	struct extent extent = { region.width, region.height, MAX(region.depth, 1), pitch,
				 region.depth ? layer_pitch : 0 };

	return (struct host_data){ (uintptr_t)start + extent_offset(&extent, region.originX,
								    region.originY, region.originZ),
				   extent };
}

void ze_hash_region(const struct call *call, ze_command_list_handle_t handle, const void *source,
		    const ze_copy_region_t *source_region, uint32_t source_pitch,
		    uint32_t source_layer_pitch, const void *destination,
		    const ze_copy_region_t *destination_region, uint32_t destination_pitch,
		    uint32_t destination_layer_pitch)
{
	if (!session_hashes_transfers)
		return;

	enum direction direction = allocations_direction(source, destination);
	struct host_data from = region_at(source, source_region, source_pitch, source_layer_pitch);
	struct host_data to = region_at(destination, destination_region, destination_pitch,
					destination_layer_pitch);
	const struct host_data *device = direction == DIRECTION_H2D ? &to : &from;

	add_appended(call, handle,
		     (struct host_transfer){ direction, direction == DIRECTION_H2D ? from : to,
					     device_place_of(0, device->start, &device->extent) });
}

void ze_hash_image(const struct call *call, ze_command_list_handle_t handle,
		   enum direction direction, ze_image_handle_t image,
		   const ze_image_region_t *given, const void *host, uint32_t pitch,
		   uint32_t layer_pitch)
{
	ze_image_region_t region = { 0 };

	if (!session_hashes_transfers)
		return;

	uint64_t object = device_memory_number(&ze_backend, (uintptr_t)image);

	if (!object || allocations_size_around(host) ||
	    (given && !checked_copy(&region, given, sizeof(region))))
		direction = DIRECTION_OTHER;

	struct extent extent = ze_image_extent(image, given ? &region : NULL);
	const uint64_t origin[] = { region.originX, region.originY, region.originZ };

	extent.row_pitch = pitch;
	extent.layer_pitch = layer_pitch;
	add_appended(call, handle,
		     (struct host_transfer){ direction,
					     { (uintptr_t)host, extent },
					     device_place_in_image(object, origin, &extent) });
}

void ze_hashed_append_ends(struct ze_command *command)
{
	if (!session_hashes_transfers)
		return;
	command->transfer = &appended;
	hashed_call_ends(command->call, command->list && command->list->is_synchronous);
}

/* False past the last step. The lock is not held while a step's data is hashed. */
static bool transfer_of_step(ze_command_list_handle_t handle, size_t step,
			     struct host_transfer *transfer)
{
	ze_lock();

	const struct ze_list *list = ze_list_find(handle);
	bool exists = list && step < list->step_count;

	if (exists)
		*transfer = list->steps[step].transfer;
	ze_unlock();
	return exists;
}

void ze_hash_execution(const struct call *call, const void *executor, uint32_t count,
		       const ze_command_list_handle_t *lists)
{
	ze_command_list_handle_t list;
	struct host_transfer transfer;

	for (uint32_t i = 0; call_is_hashed(call) && i < count &&
			     checked_copy(&list, &lists[i], sizeof(ze_command_list_handle_t));
	     i++)
		for (size_t step = 0; transfer_of_step(list, step, &transfer); step++)
			add(call, executor, &transfer);
}
