/* Kernels compute nothing here, so a copy on the device changes data instead. With TEST_ZE_REGULAR
 * everything goes through a regular list, which the next wait executes. */
#include "integration_tests/data/data.h"
#include "integration_tests/ze/setup.h"

static ze_command_queue_handle_t queue;
static ze_command_list_handle_t list;
static ze_kernel_handle_t work;
static ze_event_handle_t done;

void data_make_kernel(void)
{
	work = kernel("work");
}

void data_build(void)
{
	load_module();
	data_make_kernel();
}

void data_open(void)
{
	open_device();
	queue = getenv("TEST_ZE_REGULAR") ? new_queue(COMPUTE_GROUP) : NULL;
	list = queue ? regular_list(COMPUTE_GROUP, 0) : immediate_list(0);
	done = new_event();
	data_make_kernel();
}

void *data_allocate(size_t bytes)
{
	const ze_device_mem_alloc_desc_t description = {
		.stype = ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC
	};
	void *memory;

	CHECK(zeMemAllocDevice(ze.context, &description, bytes, 64, ze.device, &memory));
	return memory;
}

void data_free(void *memory)
{
	CHECK(zeMemFree(ze.context, memory));
}

void *data_allocate_pinned(size_t bytes)
{
	const ze_host_mem_alloc_desc_t description = {
		.stype = ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC
	};
	void *memory;

	CHECK(zeMemAllocHost(ze.context, &description, bytes, 64, &memory));
	return memory;
}

static void copy(void *to, const void *from, size_t bytes)
{
	CHECK(zeCommandListAppendBarrier(list, NULL, 0, NULL));
	CHECK(zeCommandListAppendMemoryCopy(list, to, from, bytes, NULL, 0, NULL));
}

void data_upload(void *memory, const void *host, size_t bytes)
{
	copy(memory, host, bytes);
}

void data_download(void *host, void *memory, size_t bytes)
{
	copy(host, memory, bytes);
}

void data_use(void *memory)
{
	(void)memory;
	launch(list, work, 1, NULL);
}

void data_change(void *memory)
{
	static size_t turn;

	copy(memory, (char *)memory + 4 * ++turn, 4);
}

void data_wait(void)
{
	if (queue) {
		CHECK(zeCommandListClose(list));
		execute(queue, list);
		CHECK(zeCommandQueueSynchronize(queue, UINT64_MAX));
		CHECK(zeCommandListReset(list));
		return;
	}
	CHECK(zeCommandListAppendBarrier(list, done, 0, NULL));
	wait_for(done);
	CHECK(zeEventHostReset(done));
}

/* Shared memory need not name a device, and what goes with a context was never freed. */
static void memory(void)
{
	const ze_image_desc_t picture = { .stype = ZE_STRUCTURE_TYPE_IMAGE_DESC,
					  .type = ZE_IMAGE_TYPE_2D,
					  .format.layout = ZE_IMAGE_FORMAT_LAYOUT_32,
					  .width = 10,
					  .height = 5 };
	ze_image_handle_t image;
	void *shared;

	data_allocate_pinned(5000);
	CHECK(zeImageCreate(ze.context, ze.device, &picture, &image));
	CHECK(zeMemAllocShared(
		ze.context,
		&(ze_device_mem_alloc_desc_t){ .stype = ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC },
		&(ze_host_mem_alloc_desc_t){ .stype = ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC }, 1000,
		8, NULL, &shared));
	CHECK(zeContextDestroy(ze.context));
	open_device();
	data_free(data_allocate(300));
	expect("memory == [1200, 3, 1200, 2]");
	expect("[.memory.devices[].peak] == [300, 1000]");
}

const struct scenario own_scenarios[] = { { "memory", memory }, { 0 } };
