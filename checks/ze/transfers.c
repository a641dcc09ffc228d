/*
 * Copies and fills on the first Level Zero device, through an immediate list and a regular one. It
 * prints its result, and on stderr the time of its copies by its own events.
 */
#include <level_zero/ze_api.h>
#include <stdio.h>
#include <stdlib.h>

#define SIZE (64 << 10)
#define ROUNDS 100
#define CHECK(call) check(call, #call)

static ze_device_handle_t device;
static ze_context_handle_t context;
static ze_command_queue_desc_t engine = { .stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC,
					  .mode = ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS };
static void *on_device;
static unsigned char *on_host;

static void check(ze_result_t status, const char *call)
{
	if (status) {
		fprintf(stderr, "%s failed with %#x\n", call, status);
		exit(1);
	}
}

static void open_device(void)
{
	ze_driver_handle_t driver;
	uint32_t count = 1;

	if (zeInit(0) || zeDriverGet(&count, &driver) || !count ||
	    zeDeviceGet(driver, &count, &device) || !count)
		exit(77);
	CHECK(zeContextCreate(
		driver, &(ze_context_desc_t){ .stype = ZE_STRUCTURE_TYPE_CONTEXT_DESC }, &context));
	CHECK(zeMemAllocDevice(
		context,
		&(ze_device_mem_alloc_desc_t){ .stype = ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC },
		SIZE, 64, device, &on_device));
	CHECK(zeMemAllocHost(
		context,
		&(ze_host_mem_alloc_desc_t){ .stype = ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC }, SIZE,
		64, (void **)&on_host));
}

static ze_event_handle_t new_event(ze_event_pool_flags_t flags)
{
	ze_event_pool_desc_t description = { ZE_STRUCTURE_TYPE_EVENT_POOL_DESC, NULL,
					     ZE_EVENT_POOL_FLAG_HOST_VISIBLE | flags, 1 };
	ze_event_pool_handle_t pool;
	ze_event_handle_t event;

	CHECK(zeEventPoolCreate(context, &description, 0, NULL, &pool));
	CHECK(zeEventCreate(pool,
			    &(ze_event_desc_t){ .stype = ZE_STRUCTURE_TYPE_EVENT_DESC,
						.signal = ZE_EVENT_SCOPE_FLAG_HOST },
			    &event));
	return event;
}

/* Two fills: one with an event that the list itself resets, and one with none. */
static void fill_by_regular_list(void)
{
	ze_event_handle_t event = new_event(0);
	ze_command_queue_handle_t queue;
	ze_command_list_handle_t list;

	CHECK(zeCommandQueueCreate(context, device, &engine, &queue));
	CHECK(zeCommandListCreate(
		context, device,
		&(ze_command_list_desc_t){ .stype = ZE_STRUCTURE_TYPE_COMMAND_LIST_DESC }, &list));
	CHECK(zeCommandListAppendMemoryFill(list, on_device, "\1", 1, SIZE, event, 0, NULL));
	CHECK(zeCommandListAppendWaitOnEvents(list, 1, &event));
	CHECK(zeCommandListAppendEventReset(list, event));
	CHECK(zeCommandListAppendMemoryFill(list, on_device, "\2", 1, SIZE / 2, NULL, 0, NULL));
	CHECK(zeCommandListClose(list));
	for (int i = 0; i < ROUNDS; i++) {
		CHECK(zeCommandQueueExecuteCommandLists(queue, 1, &list, NULL));
		CHECK(zeCommandQueueSynchronize(queue, UINT64_MAX));
	}
}

static double copy_by_immediate_list(void)
{
	ze_device_properties_t properties = { .stype = ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2 };
	ze_event_handle_t event = new_event(ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP);
	ze_kernel_timestamp_result_t times;
	ze_command_list_handle_t list;
	uint64_t ticks = 0;

	CHECK(zeDeviceGetProperties(device, &properties));
	CHECK(zeCommandListCreateImmediate(context, device, &engine, &list));
	for (int i = 0; i < ROUNDS; i++) {
		CHECK(zeCommandListAppendMemoryCopy(list, on_host, on_device, SIZE, event, 0,
						    NULL));
		CHECK(zeEventHostSynchronize(event, UINT64_MAX));
		CHECK(zeEventQueryKernelTimestamp(event, &times));
		CHECK(zeEventHostReset(event));
		ticks += (times.global.kernelEnd - times.global.kernelStart) &
			 UINT64_MAX >> (64 - properties.kernelTimestampValidBits);
	}
	return (double)ticks * 1e9 / (double)properties.timerResolution;
}

int main(void)
{
	long sum = 0;

	open_device();
	fill_by_regular_list();
	fprintf(stderr, "own time: %.0f\n", copy_by_immediate_list());
	for (int i = 0; i < SIZE; i++)
		sum += on_host[i];
	printf("%ld\n", sum);
	return 0;
}
