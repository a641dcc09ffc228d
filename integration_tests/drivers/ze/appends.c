/* Each kind of command, with its scripted duration. */
#include "integration_tests/drivers/ze/appends.h"

#define EVENTS ze_event_handle_t signal, uint32_t wait_count, ze_event_handle_t *waits
#define APPEND(...) list_append(list, (struct operation){ __VA_ARGS__ }, signal, wait_count, waits)

static ze_result_t launch(ze_command_list_handle_t list, ze_kernel_handle_t kernel,
			  const ze_group_count_t *groups, EVENTS)
{
	if (!groups->groupCountX || list->ordinal != COMPUTE_GROUP)
		return ZE_RESULT_ERROR_INVALID_ARGUMENT;
	return APPEND(.ns = KERNEL_NS(groups->groupCountX));
}

static ze_result_t barrier(ze_command_list_handle_t list, EVENTS)
{
	return APPEND(.kind = BARRIER, .ns = BARRIER_NS);
}

static ze_result_t write_timestamp(ze_command_list_handle_t list, uint64_t *to, EVENTS)
{
	*to = device_ticks();
	return APPEND(.kind = BARRIER, .ns = BARRIER_NS);
}

static ze_result_t copy(ze_command_list_handle_t list, void *to, const void *from, size_t bytes,
			EVENTS)
{
	return APPEND(.ns = TRANSFER_NS(bytes), .to = to, .from = from, .bytes = bytes);
}

static ze_result_t fill(ze_command_list_handle_t list, void *to, const void *pattern,
			size_t pattern_size, size_t bytes, EVENTS)
{
	struct operation operation = {
		.ns = TRANSFER_NS(bytes), .to = to, .bytes = bytes, .pattern_size = pattern_size
	};

	if (pattern_size > sizeof(operation.pattern))
		return ZE_RESULT_ERROR_INVALID_SIZE;
	memcpy(operation.pattern, pattern, pattern_size);
	return list_append(list, operation, signal, wait_count, waits);
}

static ze_result_t copy_region(ze_command_list_handle_t list, void *to,
			       const ze_copy_region_t *to_region, uint32_t to_pitch,
			       uint32_t to_slice_pitch, const void *from,
			       const ze_copy_region_t *region, uint32_t pitch, uint32_t slice_pitch,
			       EVENTS)
{
	return APPEND(.ns = TRANSFER_NS(region->width * region->height *
					(region->depth ? region->depth : 1)));
}

static ze_result_t copy_image(ze_command_list_handle_t list, ze_image_handle_t to,
			      ze_image_handle_t from, EVENTS)
{
	return APPEND(.ns = TRANSFER_NS(image_bytes(from, NULL)));
}

static ze_result_t read_image(ze_command_list_handle_t list, void *to, ze_image_handle_t from,
			      const ze_image_region_t *region, EVENTS)
{
	return APPEND(.ns = TRANSFER_NS(image_bytes(from, region)));
}

static ze_result_t write_image(ze_command_list_handle_t list, ze_image_handle_t to,
			       const void *from, const ze_image_region_t *region, EVENTS)
{
	return APPEND(.ns = TRANSFER_NS(image_bytes(to, region)));
}

static ze_result_t signal_event(ze_command_list_handle_t list, ze_event_handle_t event)
{
	return list_append(list, (struct operation){ .kind = SIGNAL }, event, 0, NULL);
}

static ze_result_t reset_event(ze_command_list_handle_t list, ze_event_handle_t event)
{
	return list_append(list, (struct operation){ .kind = RESET }, event, 0, NULL);
}

static ze_result_t wait_on_events(ze_command_list_handle_t list, uint32_t count,
				  ze_event_handle_t *events)
{
	return list_append(list, (struct operation){ .kind = WAIT }, NULL, count, events);
}

/* It is a kernel, and so what follows it without waiting comes first. */
static ze_result_t query_timestamps(ze_command_list_handle_t list, uint32_t count,
				    ze_event_handle_t *events, void *to, const size_t *offsets,
				    EVENTS)
{
	if (count != 1 || offsets)
		return ZE_RESULT_ERROR_UNSUPPORTED_SIZE;
	return APPEND(.kind = QUERY, .ns = BARRIER_NS, .to = to, .from = events[0]);
}

void fill_in_appends(ze_command_list_dditable_t *table)
{
	table->pfnAppendLaunchKernel = table->pfnAppendLaunchCooperativeKernel =
		table->pfnAppendLaunchKernelIndirect = launch;
	table->pfnAppendBarrier = barrier;
	table->pfnAppendWriteGlobalTimestamp = write_timestamp;
	table->pfnAppendMemoryCopy = copy;
	table->pfnAppendMemoryFill = fill;
	table->pfnAppendMemoryCopyRegion = copy_region;
	table->pfnAppendImageCopy = copy_image;
	table->pfnAppendImageCopyToMemory = read_image;
	table->pfnAppendImageCopyFromMemory = write_image;
	table->pfnAppendSignalEvent = signal_event;
	table->pfnAppendEventReset = reset_event;
	table->pfnAppendWaitOnEvents = wait_on_events;
	table->pfnAppendQueryKernelTimestamps = query_timestamps;
}
