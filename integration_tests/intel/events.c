/* Events mean, and their queries do, what they do untraced. Each prints what the program sees. */
#include "integration_tests/intel/setup.h"

/* The driver gives up a query after 5 s. Behind a closed gate, one that blocks takes that long. */
#define BLOCKED_NS 4500000000

#define SHOW(call) printf("%s: %#x\n", #call, call)

static ze_event_handle_t event_as_asked(void)
{
	return argument_is("zex") ? counter_event(0) : new_event();
}

static void nothing_blocks(void)
{
	ze_event_handle_t event = (start(), event_as_asked());
	ze_event_handle_t other = new_event();
	ze_event_handle_t gate = close_gate(list);
	uint64_t began = clock_monotonic_ns();

	for (int i = 0; i < 600; i++)
		launch(list, work, 2, NULL);
	launch(list, work, 2, event_with(TIMESTAMPS, NULL));
	launch(list, work, 2, counter_event(ZE_EVENT_COUNTER_BASED_FLAG_DEVICE_TIMESTAMP));
	launch(list, work, 2, event);
	CHECK(zeEventHostSignal(other));
	SHOW(zeEventHostSynchronize(other, 0));
	SHOW(zeEventQueryStatus(other));
	SHOW(zeEventQueryStatus(event));
	CHECK(zeEventHostSignal(gate));
	REQUIRE(clock_monotonic_ns() - began < BLOCKED_NS);
	wait_for(event);
	expect_each("work", 603, KERNEL_NS(2));
}

/* Where the driver makes an event counter-based, a program gets away without resetting it. */
static void signalled_again(void)
{
	ze_event_handle_t event = (start(), new_event());

	for (int round = 0; round < 3; round++) {
		ze_event_handle_t gate = close_gate(list);

		launch(list, work, 5, event);
		SHOW(zeEventQueryStatus(event));
		CHECK(zeEventHostSignal(gate));
		wait_for_list(list);
	}
	expect_each("work", 3, KERNEL_NS(5));
}

static void awaited_by_regular_list(void)
{
	ze_event_handle_t event = (start(), new_event());
	ze_command_list_handle_t regular = regular_list(COMPUTE_GROUP, 0);
	ze_command_queue_handle_t queue = new_queue(COMPUTE_GROUP);

	launch(list, work, 5, event);
	CHECK(zeCommandListAppendWaitOnEvents(regular, 1, &event));
	launch(regular, work, 5, NULL);
	CHECK(zeCommandListClose(regular));
	execute(queue, regular);
	SHOW(zeCommandQueueSynchronize(queue, 20000000000));
	expect_each("work", 2, KERNEL_NS(5));
}

static void own_times(void)
{
	start();

	ze_event_handle_t events[] = { event_with(TIMESTAMPS, NULL),
				       counter_event(
					       ZE_EVENT_COUNTER_BASED_FLAG_DEVICE_TIMESTAMP) };
	ze_kernel_timestamp_result_t *copied;

	CHECK(zeMemAllocHost(
		ze.context,
		&(ze_host_mem_alloc_desc_t){ .stype = ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC }, 4096,
		4096, (void **)&copied));
	for (unsigned i = 0; i < 2; i++) {
		launch(list, work, 7, events[i]);
		CHECK(zeCommandListAppendQueryKernelTimestamps(list, 1, &events[i], copied, NULL,
							       NULL, 0, NULL));
		wait_for_list(list);
		EXPECT(duration_of(times_of(events[i])), KERNEL_NS(7));
		EXPECT(duration_of(*copied), KERNEL_NS(7));
	}
	expect_each("work", 2, KERNEL_NS(7));
}

static void kernel_prints(void)
{
	ze_event_handle_t event = (start(), event_as_asked());

	launch(list, kernel("say"), 1, event);
	while (zeEventQueryStatus(event))
		usleep(100);
	puts("the host has looked");
	fflush(stdout);
	wait_for(event);
	puts("the host has waited");
	expect_commands("say", 1, 0);
}

static void default_description(void)
{
	ze_event_handle_t event;

	start();
	CHECK(zeEventCounterBasedCreate(ze.context, ze.device, NULL, &event));
	launch(list, work, 3, event);
	wait_for(event);
	expect_each("work", 1, KERNEL_NS(3));
}

/* Only the program's own event can give times on the host's clock. */
static void host_times(void)
{
	ze_event_handle_t event =
		(start(), counter_event(ZE_EVENT_COUNTER_BASED_FLAG_DEVICE_TIMESTAMP |
					ZE_EVENT_COUNTER_BASED_FLAG_HOST_TIMESTAMP));
	ze_kernel_timestamp_result_t on_device = { 0 };
	ze_synchronized_timestamp_result_ext_t on_host = { 0 };
	ze_event_query_kernel_timestamps_results_ext_properties_t results = {
		ZE_STRUCTURE_TYPE_EVENT_QUERY_KERNEL_TIMESTAMPS_RESULTS_EXT_PROPERTIES, NULL,
		&on_device, &on_host
	};

	launch(list, work, 3, event);
	wait_for_list(list);
	SHOW(zeEventQueryKernelTimestampsExt(event, ze.device, &(uint32_t){ 1 }, &results));
	REQUIRE(on_host.global.kernelStart);
	expect_commands("work", 0, 1);
}

/* What the driver does without the device is done at once, though another list holds the engine. */
static void needs_no_device(void)
{
	static char bytes[64];
	ze_event_handle_t events[] = { (start(), event_as_asked()), event_as_asked() };
	ze_command_list_handle_t other = immediate_list(QUEUE_IN_ORDER);
	void *memory = device_memory(MIB);

	launch(list, work, 1, NULL);
	wait_for_list(list);

	ze_event_handle_t gate = close_gate(other);

	CHECK(zeCommandListAppendBarrier(list, NULL, 0, NULL));
	for (int i = 0; i < 2; i++) {
		CHECK(zeCommandListAppendMemoryCopy(list, memory, bytes, sizeof(bytes), events[i],
						    0, NULL));
		SHOW(zeEventQueryStatus(events[i]));
	}
	CHECK(zeEventHostSignal(gate));
	wait_for_list(list);
	expect("traffic(\"Total\") == [2, 128, {other: 0, h2d: 128, d2h: 0, d2d: 0}]");
	expect("commands(\"Total\") + .run.untimed_commands == 3");
}

/* The driver never copies on the CPU for such an event, and so never waits for the list first. */
static void own_counter(void)
{
	static char bytes[64];
	char *memory = (start(), device_memory(MIB));
	const ze_event_counter_based_external_aggregate_storage_desc_t counter = {
		ZE_STRUCTURE_TYPE_EVENT_COUNTER_BASED_EXTERNAL_AGGREGATE_STORAGE_DESC, NULL,
		device_memory(4096), 1, 1
	};
	ze_event_handle_t gate = close_gate(list);
	ze_event_handle_t event;

	CHECK(zeEventCounterBasedCreate(
		ze.context, ze.device,
		&(ze_event_counter_based_desc_t){ ZE_STRUCTURE_TYPE_EVENT_COUNTER_BASED_DESC,
						  &counter, COUNTER_EVENT, 0, 0 },
		&event));
	CHECK(zeCommandListAppendMemoryCopy(list, memory, bytes, sizeof(bytes), event, 0, NULL));
	CHECK(zeEventHostSignal(gate));
	wait_for_list(list);
	expect_commands("Total", 0, 1);
}

/* As MPI does: lists in no order, on each kind of engine. */
static void shared_pool(void)
{
	char *memory = (open_device(), device_memory(MIB));
	ze_event_handle_t event =
		event_with(ZE_EVENT_POOL_FLAG_HOST_VISIBLE | ZE_EVENT_POOL_FLAG_IPC, NULL);

	for (uint32_t group = COMPUTE_GROUP; group <= COPY_GROUP; group++) {
		list = immediate_list_as(engine(group, 0));
		for (int i = 0; i < 50; i++) {
			CHECK(zeCommandListAppendMemoryCopy(list, memory, memory + 4096, 4096,
							    event, 0, NULL));
			wait_for(event);
			CHECK(zeEventHostReset(event));
		}
	}
	expect_commands("zeCommandListAppendMemoryCopy", 100, 0);
	expect("traffic(\"Total\") == [100, 409600, {other: 0, h2d: 0, d2h: 0, d2d: 409600}]");
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{ "nothing-blocks", nothing_blocks },
		{ "signalled-again", signalled_again },
		{ "awaited-by-regular-list", awaited_by_regular_list },
		{ "own-times", own_times },
		{ "kernel-prints", kernel_prints },
		{ "default-description", default_description },
		{ "host-times", host_times },
		{ "needs-no-device", needs_no_device },
		{ "own-counter", own_counter },
		{ "shared-pool", shared_pool },
		{ NULL, NULL },
	};

	return run_scenario(scenarios, argc, argv);
}
