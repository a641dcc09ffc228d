/* What the programs for Intel's driver share. They need headers of API 1.17. */
#pragma once

#include <dlfcn.h>

#include "integration_tests/ze/setup.h"
#include "utils/format/clock.h"

#define MIB (1l << 20)
#define COUNTER_EVENT                                                                        \
	(ZE_EVENT_COUNTER_BASED_FLAG_IMMEDIATE | ZE_EVENT_COUNTER_BASED_FLAG_NON_IMMEDIATE | \
	 ZE_EVENT_COUNTER_BASED_FLAG_HOST_VISIBLE)

static ze_command_list_handle_t list;
static ze_kernel_handle_t work;

/* An in-order immediate list. With the argument "mixed" the program has another kind as well. */
static inline void start(void)
{
	open_device();
	if (argument_is("mixed"))
		immediate_list(0);
	list = immediate_list(QUEUE_IN_ORDER);
	work = kernel("work");
}

static inline void *extension(const char *name)
{
	void *function;

	CHECK(zeDriverGetExtensionFunctionAddress(ze.driver, name, &function));
	return function;
}

/* With the argument "zex" it is made as SYCL makes it. */
static inline ze_event_handle_t counter_event(uint32_t flags)
{
	__typeof__(&zeEventCounterBasedCreate) create =
		argument_is("zex") ? extension("zexCounterBasedEventCreate2")
				   : (void *)zeEventCounterBasedCreate;
	const ze_event_counter_based_desc_t description = {
		ZE_STRUCTURE_TYPE_EVENT_COUNTER_BASED_DESC, NULL, COUNTER_EVENT | flags,
		ZE_EVENT_SCOPE_FLAG_HOST, 0
	};
	ze_event_handle_t event;

	CHECK(create(ze.context, ze.device, &description, &event));
	return event;
}

static inline void *device_memory(size_t bytes)
{
	const ze_device_mem_alloc_desc_t description = {
		.stype = ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC
	};
	void *memory;

	CHECK(zeMemAllocDevice(ze.context, &description, bytes, 64, ze.device, &memory));
	return memory;
}

/* A device that hangs fails the program, and not the whole test run. */
static inline void wait_for_list(ze_command_list_handle_t which)
{
	CHECK(zeCommandListHostSynchronize(which, 20000000000));
}

/* Captures two kernels and a copy; the second kernel is on `other` if that is not NULL. */
static inline ze_executable_graph_handle_t capture_graph(ze_command_list_handle_t other)
{
	ze_result_t (*begin)(void *, void *) = extension("zeCommandListBeginGraphCaptureExp");
	ze_result_t (*end)(void *, void *, void *) = extension("zeCommandListEndGraphCaptureExp");
	ze_result_t (*instantiate)(void *, void *, void *) =
		extension("zeCommandListInstantiateGraphExp");
	ze_event_handle_t forked = counter_event(0);
	ze_event_handle_t joined = counter_event(0);
	char *memory = device_memory(MIB);
	ze_executable_graph_handle_t executable;
	ze_graph_handle_t graph;

	CHECK(argument_is("ext") ? zeCommandListBeginGraphCaptureExt(list, NULL)
				 : begin(list, NULL));
	launch(list, work, 3, forked);
	CHECK(zeCommandListAppendLaunchKernel(other ? other : list, work,
					      &(ze_group_count_t){ 4, 1, 1 }, NULL, !!other,
					      &forked));
	CHECK(zeCommandListAppendSignalEvent(other ? other : list, joined));
	CHECK(zeCommandListAppendMemoryCopy(list, memory, memory + 64, 64, NULL, !!other, &joined));
	CHECK(argument_is("ext") ? zeCommandListEndGraphCaptureExt(list, NULL, &graph)
				 : end(list, &graph, NULL));
	CHECK(instantiate(graph, &executable, NULL));
	return executable;
}

/* Returns the name of the function. */
static inline const char *run_graph(ze_executable_graph_handle_t graph)
{
	static __typeof__(&zeCommandListAppendGraphExt) append;

	if (!append)
		append = argument_is("ext") ? (void *)zeCommandListAppendGraphExt
					    : extension("zeCommandListAppendGraphExp");
	CHECK(append(list, graph, NULL, NULL, 0, NULL));
	return argument_is("ext") ? "zeCommandListAppendGraphExt" : "zeCommandListAppendGraphExp";
}
