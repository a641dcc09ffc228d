/* What the Level Zero programs share. They run on the test driver, and some on Intel's. */
#pragma once

#include <level_zero/ze_api.h>

#include "integration_tests/drivers/ze/script.h"
#include "integration_tests/helpers/scenario.h"

/* The loader that a program is linked with may be older than the one that it runs on. */
#ifdef ZE_IMMEDIATE_COMMAND_LIST_APPEND_EXP_NAME
#pragma weak zeCommandListHostSynchronize
#pragma weak zeCommandListImmediateAppendCommandListsExp
#pragma weak zeEventPoolGetFlags
#endif

#define TIMESTAMPS (ZE_EVENT_POOL_FLAG_HOST_VISIBLE | ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP)
/* As numbers, so that the programs build with the headers of API 1.4. */
#define QUEUE_IN_ORDER 2
#define LIST_IN_ORDER 8

static struct {
	ze_driver_handle_t driver;
	ze_device_handle_t device;
	ze_context_handle_t context;
	ze_module_handle_t module;
} ze;

static inline void load_module(void)
{
	static uint8_t code[1 << 16];
	const char *path = getenv("TEST_ZE_MODULE");
	FILE *file = path ? fopen(path, "r") : NULL;
	size_t size = file ? fread(code, 1, sizeof(code), file) : 1;

	if (file)
		fclose(file);
	CHECK(zeModuleCreate(ze.context, ze.device,
			     &(ze_module_desc_t){ .stype = ZE_STRUCTURE_TYPE_MODULE_DESC,
						  .inputSize = size,
						  .pInputModule = code },
			     &ze.module, NULL));
}

static inline void open_device(void)
{
	uint32_t count = 1;

	CHECK(zeInit(0));
	CHECK(zeDriverGet(&count, &ze.driver));
	CHECK(zeDeviceGet(ze.driver, &count, &ze.device));
	CHECK(zeContextCreate(ze.driver,
			      &(ze_context_desc_t){ .stype = ZE_STRUCTURE_TYPE_CONTEXT_DESC },
			      &ze.context));
	load_module();
}

static inline ze_kernel_handle_t kernel(const char *name)
{
	ze_kernel_handle_t made;

	CHECK(zeKernelCreate(
		ze.module,
		&(ze_kernel_desc_t){ .stype = ZE_STRUCTURE_TYPE_KERNEL_DESC, .pKernelName = name },
		&made));
	return made;
}

static inline ze_command_queue_desc_t engine(uint32_t group, uint32_t flags)
{
	return (ze_command_queue_desc_t){ .stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC,
					  .ordinal = group,
					  .flags = flags,
					  .mode = ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS };
}

static inline ze_command_list_handle_t immediate_list_as(ze_command_queue_desc_t description)
{
	ze_command_list_handle_t list;

	CHECK(zeCommandListCreateImmediate(ze.context, ze.device, &description, &list));
	return list;
}

static inline ze_command_list_handle_t immediate_list(uint32_t flags)
{
	return immediate_list_as(engine(COMPUTE_GROUP, flags));
}

static inline ze_command_queue_handle_t new_queue(uint32_t group)
{
	ze_command_queue_desc_t description = engine(group, 0);
	ze_command_queue_handle_t queue;

	CHECK(zeCommandQueueCreate(ze.context, ze.device, &description, &queue));
	return queue;
}

static inline ze_command_list_handle_t regular_list(uint32_t group, uint32_t flags)
{
	ze_command_list_desc_t description = { ZE_STRUCTURE_TYPE_COMMAND_LIST_DESC, NULL, group,
					       flags };
	ze_command_list_handle_t list;

	CHECK(zeCommandListCreate(ze.context, ze.device, &description, &list));
	return list;
}

static ze_event_pool_handle_t last_pool;

static inline ze_event_handle_t event_with(ze_event_pool_flags_t flags, const void *extension)
{
	ze_event_pool_desc_t description = { ZE_STRUCTURE_TYPE_EVENT_POOL_DESC, extension, flags,
					     1 };
	ze_event_handle_t event;

	CHECK(zeEventPoolCreate(ze.context, &description, 0, NULL, &last_pool));
	CHECK(zeEventCreate(last_pool, &(ze_event_desc_t){ .stype = ZE_STRUCTURE_TYPE_EVENT_DESC },
			    &event));
	return event;
}

static inline ze_event_handle_t new_event(void)
{
	return event_with(ZE_EVENT_POOL_FLAG_HOST_VISIBLE, NULL);
}

/* It takes KERNEL_NS(groups). */
static inline void launch(ze_command_list_handle_t list, ze_kernel_handle_t work, uint32_t groups,
			  ze_event_handle_t signal)
{
	CHECK(zeCommandListAppendLaunchKernel(list, work, &(ze_group_count_t){ groups, 1, 1 },
					      signal, 0, NULL));
}

/* What follows in the list waits until the host signals the event. */
static inline ze_event_handle_t close_gate(ze_command_list_handle_t list)
{
	ze_event_handle_t gate = new_event();

	CHECK(zeCommandListAppendWaitOnEvents(list, 1, &gate));
	return gate;
}

static inline void execute(ze_command_queue_handle_t queue, ze_command_list_handle_t list)
{
	CHECK(zeCommandQueueExecuteCommandLists(queue, 1, &list, NULL));
}

static inline void wait_for(ze_event_handle_t event)
{
	CHECK(zeEventHostSynchronize(event, UINT64_MAX));
}

/* This is a command, zeCommandListAppendBarrier. */
static inline void finish(ze_command_list_handle_t list)
{
	ze_event_handle_t event = new_event();

	CHECK(zeCommandListAppendBarrier(list, event, 0, NULL));
	wait_for(event);
}

static inline unsigned long long duration_of(ze_kernel_timestamp_result_t times)
{
	return (uint32_t)(times.global.kernelEnd - times.global.kernelStart) *
	       (unsigned long long)NS_PER_TICK;
}

static inline ze_kernel_timestamp_result_t times_of(ze_event_handle_t event)
{
	ze_kernel_timestamp_result_t times;

	CHECK(zeEventQueryKernelTimestamp(event, &times));
	return times;
}

/* Each of `count` commands took the same time. */
static inline void expect_each(const char *name, long count, unsigned long long ns)
{
	expect(".device.data[\"%s\"] | [.call, .min, .max] == [%ld, %llu, %llu]", name, count, ns,
	       ns);
}

static inline void expect_untimed(long count)
{
	expect(".run.untimed_commands == %ld", count);
}
