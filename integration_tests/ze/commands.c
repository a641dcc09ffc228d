/* Each kind of command, with its name, shape, bytes, direction and time; and the other calls. */
#include <dlfcn.h>
#include <level_zero/zes_api.h>
#include <level_zero/zet_api.h>

#include "integration_tests/ze/setup.h"

static void kernels(void)
{
	ze_command_list_handle_t list = (open_device(), immediate_list(0));
	ze_kernel_handle_t first = kernel("_ZTS5Saxpy");

	CHECK(zeKernelSetGroupSize(first, 8, 4, 2));
	CHECK(zeCommandListAppendLaunchKernel(list, first, &(ze_group_count_t){ 3, 2, 1 }, NULL, 0,
					      NULL));
	CHECK(zeKernelSetGroupSize(first, 16, 1, 1));
	CHECK(zeCommandListAppendLaunchCooperativeKernel(
		list, first, &(ze_group_count_t){ 5, 1, 1 }, NULL, 0, NULL));
	CHECK(zeKernelDestroy(first));
	CHECK(zeCommandListAppendLaunchKernelIndirect(
		list, kernel("successor"), &(ze_group_count_t){ 7, 1, 1 }, NULL, 0, NULL));
	finish(list);
	expect_each("Saxpy[{3,2,1}, {8,4,2}]", 1, KERNEL_NS(3));
	expect_each("Saxpy[{5,1,1}, {16,1,1}]", 1, KERNEL_NS(5));
	expect_each("successor[{0,0,0}, {0,0,0}]", 1, KERNEL_NS(7));
	expect_each("zeCommandListAppendBarrier", 1, BARRIER_NS);
	expect_commands("Total", 4, 0);
}

#define APPEND(function, ...) CHECK(zeCommandListAppend##function(list, __VA_ARGS__, NULL, 0, NULL))

static void expect_transfers(const char *function, int count, int other, int h2d, int d2h, int d2d)
{
	int bytes = other + h2d + d2h + d2d;

	expect("traffic(\"zeCommandListAppend%s\") == [%d, %d, {other: %d, h2d: %d, d2h: %d, d2d: %d}]",
	       function, count, bytes, other, h2d, d2h, d2d);
	expect(".device.data.zeCommandListAppend%s | [.call, .time] == [%d, %llu]", function, count,
	       TRANSFER_NS(bytes) + (count - 1) * TRANSFER_NS(0));
}

static void transfers(void)
{
	static char pageable[4096];
	const ze_device_mem_alloc_desc_t on_device = {
		.stype = ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC
	};
	const ze_host_mem_alloc_desc_t on_host = { .stype = ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC };
	const ze_image_desc_t picture = { .stype = ZE_STRUCTURE_TYPE_IMAGE_DESC,
					  .type = ZE_IMAGE_TYPE_2D,
					  .format.layout = ZE_IMAGE_FORMAT_LAYOUT_8_8_8_8,
					  .width = 10,
					  .height = 6 };
	const ze_copy_region_t plane = { 0, 0, 0, 7, 5, 0 };
	const ze_copy_region_t block = { 0, 0, 0, 2, 3, 4 };
	ze_command_list_handle_t list = (open_device(), immediate_list_as(engine(COPY_GROUP, 0)));
	ze_image_handle_t image;
	char *device;
	void *shared;
	void *host;

	CHECK(zeMemAllocDevice(ze.context, &on_device, 4096, 1, ze.device, (void **)&device));
	CHECK(zeMemAllocShared(ze.context, &on_device, &on_host, 4096, 1, ze.device, &shared));
	CHECK(zeMemAllocHost(ze.context, &on_host, 4096, 1, &host));
	CHECK(zeImageCreate(ze.context, ze.device, &picture, &image));
	APPEND(MemoryCopy, device + 9, pageable, 1);
	APPEND(MemoryCopy, shared, host, 2);
	APPEND(MemoryCopy, host, device, 40);
	APPEND(MemoryCopy, device, shared, 500);
	APPEND(MemoryCopy, pageable, host, 3000);
	APPEND(MemoryFill, device, "ab", 2, 64);
	APPEND(MemoryCopyRegion, device, &plane, 8, 0, host, &plane, 8, 0);
	APPEND(MemoryCopyRegion, host, &block, 8, 64, device, &block, 8, 64);
	APPEND(ImageCopy, image, image);
	APPEND(ImageCopyToMemory, host, image, &(ze_image_region_t){ 0, 0, 0, 3, 2, 1 });
	APPEND(ImageCopyToMemory, device, image, NULL);
	APPEND(ImageCopyFromMemory, image, pageable, NULL);
	finish(list);
	expect_transfers("MemoryCopy", 5, 3000, 3, 40, 500);
	expect_transfers("MemoryFill", 1, 64, 0, 0, 0);
	expect_transfers("MemoryCopyRegion", 2, 0, 35, 24, 0);
	expect_transfers("ImageCopy", 1, 0, 0, 0, 240);
	expect_transfers("ImageCopyToMemory", 2, 0, 0, 24, 240);
	expect_transfers("ImageCopyFromMemory", 1, 0, 240, 0, 0);
	expect_commands("Total", 13, 0);
}

static void subdevices(void)
{
	ze_device_handle_t parts[2];
	uint32_t count = 2;

	open_device();
	CHECK(zeDeviceGetSubDevices(ze.device, &count, parts));
	for (unsigned i = 0; i < count; i++) {
		ze.device = parts[i];
		launch(immediate_list(0), kernel("work"), 10 + i, NULL);
	}
	expect(".device | map(.data.work.time) | sort == [10000, 11000]");
	expect("[.device | map(.\"Device pointer\"), map(.\"Subdevice pointer\") | unique | length] == [1, 2]");
}

static void bad_arguments(void)
{
	ze_command_list_handle_t list = (open_device(), immediate_list(0));
	ze_command_list_handle_t open_list = regular_list(COMPUTE_GROUP, 0);
	ze_command_queue_handle_t queue = new_queue(COMPUTE_GROUP);
	ze_kernel_handle_t work = kernel("work");
	ze_event_handle_t event = new_event();
	ze_group_count_t none = { 0, 0, 0 };

	launch(open_list, work, 1, NULL);
	for (int i = 0; i < 300; i++)
		REQUIRE(zeCommandListAppendLaunchKernel(list, work, &none, i % 2 ? event : NULL, 0,
							NULL));
	REQUIRE(zeCommandListAppendLaunchKernel(NULL, work, &none, NULL, 0, NULL));
	REQUIRE(zeCommandListAppendLaunchKernel(list, NULL, NULL, NULL, 0, NULL));
	REQUIRE(zeCommandListAppendMemoryCopy(list, &none, &none, SIZE_MAX, event, 0, NULL));
	REQUIRE(zeCommandListAppendQueryKernelTimestamps(list, UINT32_MAX, NULL, NULL, NULL, NULL,
							 0, NULL));
	REQUIRE(zeCommandQueueExecuteCommandLists(queue, UINT32_MAX, NULL, NULL));
	REQUIRE(zeCommandQueueExecuteCommandLists(NULL, 1, &open_list, NULL));
	REQUIRE(zeCommandQueueExecuteCommandLists(queue, 1, &open_list, NULL));
	REQUIRE(zeEventPoolCreate(ze.context, NULL, 0, NULL, NULL));
	REQUIRE(zeEventHostReset(NULL) && zeEventDestroy(NULL) && zeContextDestroy(NULL));
	EXPECT(zeEventQueryStatus(event), ZE_RESULT_NOT_READY);
	CHECK(zeCommandListClose(open_list));
	execute(queue, open_list);
	launch(list, work, 1, event);
	expect(".host.\"1\".data | .Total.error == 311 and .zeEventQueryStatus.error == null");
	expect(".traffic == null");
	expect_commands("work", 2, 0);
}

static void look_ups(void)
{
	__typeof__(&zeDriverGetApiVersion) function;
	ze_api_version_t version;

	open_device();
	CHECK(zeDriverGetExtensionFunctionAddress(ze.driver, "zeDriverGetApiVersion",
						  (void **)&function));
	CHECK(function(ze.driver, &version));
	CHECK(zeDriverGetExtensionFunctionAddress(ze.driver, "zexFutureFunction",
						  (void **)&function));
	CHECK(function(ze.driver, &version));
	REQUIRE(zeDriverGetExtensionFunctionAddress(ze.driver, "zexAbsent", (void **)&function));
	CHECK(((__typeof__(function))dlsym(dlopen("libze_loader.so.1", RTLD_NOW),
					   "zeDriverGetApiVersion"))(ze.driver, &version));
	expect_calls("zeDriverGetApiVersion", 2);
	expect(".run.notes | length == 1 and (.[0] | endswith(\"lack them: zexFutureFunction.\"))");
}

static void listing(void)
{
	ze_base_desc_t future = { (ze_structure_type_t)0x7654321, NULL };
	ze_relaxed_allocation_limits_exp_desc_t relaxed = {
		ZE_STRUCTURE_TYPE_RELAXED_ALLOCATION_LIMITS_EXP_DESC, &future, 1
	};
	ze_device_mem_alloc_desc_t description = { ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC,
						   &relaxed, 3, 0 };
	ze_device_properties_t properties = { .stype = ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES };
	zes_device_state_t state = { .stype = ZES_STRUCTURE_TYPE_DEVICE_STATE };
	ze_device_handle_t parts[8];
	uint32_t count = 8;
	void *memory;

	open_device();
	/* A validation layer may refuse the extension that it does not know. */
	zeMemAllocDevice(ze.context, &description, 64, 1, ze.device, &memory);
	CHECK(zeDeviceGetProperties(ze.device, &properties));
	CHECK(zeDeviceGetSubDevices(ze.device, &count, parts));
	CHECK(zeKernelSetArgumentValue(kernel("named"), 0, 2, "\x12\x34"));
	event_with(0, NULL);
	zesDeviceGetState(ze.device, &state);
	zetMetricGroupGet(ze.device, &count, NULL);
	printf("line device_desc_val: {stype: ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC, pNext: %p, flags: [ZE_DEVICE_MEM_ALLOC_FLAG_BIAS_CACHED, ZE_DEVICE_MEM_ALLOC_FLAG_BIAS_UNCACHED], ordinal: 0}, device_desc_chain: [{stype: ZE_STRUCTURE_TYPE_RELAXED_ALLOCATION_LIMITS_\n",
	       (void *)&relaxed);
	puts("line _FLAG_MAX_SIZE]}, unknown 0x7654321]");
	puts("line type: ZE_DEVICE_TYPE_GPU, vendorId: 32902,");
	puts("line name: \"Test GPU\"}");
	printf("line zeDeviceGetSubDevices_exit: result: ZE_RESULT_SUCCESS, pCount_val: 2, phSubdevices_vals: [%p, %p]\n",
	       (void *)parts[0], (void *)parts[1]);
	puts("line desc_pKernelName_val: \"named\"");
	puts("line pArgValue_vals: <1234>");
	puts("line desc_val: {stype: ZE_STRUCTURE_TYPE_EVENT_POOL_DESC, pNext: 0x0, flags: [], count: 1}");
	puts("line lttng_ust_zes:zesDeviceGetState_entry");
	puts("line lttng_ust_zet:zetMetricGroupGet_entry");
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{ "kernels", kernels },
		{ "transfers", transfers },
		{ "subdevices", subdevices },
		{ "bad-arguments", bad_arguments },
		{ "look-ups", look_ups },
		{ "listing", listing },
		{ NULL, NULL },
	};

	return run_scenario(scenarios, argc, argv);
}
