#include "integration_tests/work/work.h"
#include "integration_tests/ze/setup.h"

static ze_command_queue_handle_t queue;
static ze_command_list_handle_t list;
static ze_kernel_handle_t kernels[WORK_KERNELS];
static char host[WORK_BUFFER_SIZE];

static void *buffer(int which)
{
	static void *buffers[2];

	if (!buffers[which])
		buffers[which] = work_allocate(WORK_BUFFER_SIZE);
	return buffers[which];
}

void work_open(void)
{
	const char *const names[] = { WORK_KERNEL_NAMES };

	open_device();
	queue = new_queue(COMPUTE_GROUP);
	list = regular_list(COMPUTE_GROUP, 0);
	for (int i = 0; i < WORK_KERNELS; i++)
		kernels[i] = kernel(names[i]);
}

/* Launches are immediate, and transfers go through a regular list at the next wait. */
static ze_command_list_handle_t for_launches(void)
{
	static ze_command_list_handle_t immediate;

	if (!immediate) {
		ze_command_queue_desc_t description = engine(COMPUTE_GROUP, 0);

		description.mode = ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS;
		immediate = immediate_list_as(description);
	}
	return immediate;
}

void work_launch(enum work_kernel which)
{
	launch(for_launches(), kernels[which], 1 + which, NULL);
}

void work_launch_shaped(unsigned number)
{
	CHECK(zeCommandListAppendLaunchKernel(for_launches(), kernels[PLAIN],
					      &(ze_group_count_t){ 1, number, 1 }, NULL, 0, NULL));
}

void work_to_device(size_t bytes)
{
	CHECK(zeCommandListAppendMemoryCopy(list, buffer(0), host, bytes, NULL, 0, NULL));
}

void work_to_host(size_t bytes)
{
	const ze_copy_region_t region = { .width = (uint32_t)bytes, .height = 1 };

	CHECK(zeCommandListAppendMemoryCopyRegion(list, host, &region, 0, 0, buffer(0), &region, 0,
						  0, NULL, 0, NULL));
}

void work_on_device(size_t bytes)
{
	CHECK(zeCommandListAppendMemoryCopy(list, buffer(1), buffer(0), bytes, NULL, 0, NULL));
}

void work_fill(size_t bytes)
{
	CHECK(zeCommandListAppendMemoryFill(list, buffer(0), "", 1, bytes, NULL, 0, NULL));
}

void work_wait(void)
{
	/* After a wait that was left, the list must not be executed again. */
	static bool is_unfinished;

	if (!is_unfinished) {
		CHECK(zeCommandListClose(list));
		execute(queue, list);
	}
	is_unfinished = true;
	CHECK(zeCommandQueueSynchronize(queue, UINT64_MAX));
	is_unfinished = false;
	CHECK(zeCommandListReset(list));
}

void *work_allocate(size_t bytes)
{
	void *memory;

	CHECK(zeMemAllocDevice(
		ze.context,
		&(ze_device_mem_alloc_desc_t){ .stype = ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC },
		bytes, 8, ze.device, &memory));
	return memory;
}

void work_free(void *memory)
{
	CHECK(zeMemFree(ze.context, memory));
}

void work_fail(void)
{
	REQUIRE(zeMemFree(ze.context, host) == ZE_RESULT_ERROR_INVALID_ARGUMENT);
}

void work_keep_queues_busy(int count)
{
	while (count--) {
		ze_command_list_handle_t busy = immediate_list(0);

		close_gate(busy);
		launch(busy, kernels[PLAIN], 1, NULL);
	}
}
