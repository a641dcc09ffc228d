/* One event that several lists use. Kernels of different lengths show whose time each one got. */
#include <sys/resource.h>

#include "integration_tests/ze/setup.h"

static ze_kernel_handle_t brief;
static ze_kernel_handle_t lengthy;

static void wait_for_queue(ze_command_queue_handle_t queue)
{
	CHECK(zeCommandQueueSynchronize(queue, UINT64_MAX));
}

/* Returns the gate before its reset. */
static ze_event_handle_t record_reuse(ze_command_list_handle_t list, ze_event_handle_t event)
{
	CHECK(zeCommandListAppendWaitOnEvents(list, 1, &event));

	ze_event_handle_t gate = close_gate(list);

	CHECK(zeCommandListAppendEventReset(list, event));
	launch(list, lengthy, 50, event);
	CHECK(zeCommandListClose(list));
	return gate;
}

static void handed_on(void)
{
	ze_event_handle_t event = new_event();
	ze_command_queue_handle_t queue = new_queue(COMPUTE_GROUP);
	ze_command_list_handle_t first =
		argument_is("immediate") ? immediate_list(0) : regular_list(COMPUTE_GROUP, 0);
	ze_command_list_handle_t both[] = { first, regular_list(COMPUTE_GROUP, 0) };
	ze_event_handle_t first_gate = close_gate(first);

	launch(first, brief, 1, event);
	if (!argument_is("immediate"))
		CHECK(zeCommandListClose(first));

	ze_event_handle_t second_gate = record_reuse(both[1], event);

	if (argument_is("two-queues"))
		execute(new_queue(COMPUTE_GROUP), first);
	if (argument_is("one-call"))
		CHECK(zeCommandQueueExecuteCommandLists(queue, 2, both, NULL));
	else
		execute(queue, both[1]);
	CHECK(zeEventHostSignal(first_gate));
	wait_for(event);
	CHECK(zeEventHostSignal(second_gate));
	wait_for_queue(queue);
	expect_each("brief", 1, KERNEL_NS(1));
	expect_each("lengthy", 1, KERNEL_NS(50));
}

static void reset_list(void)
{
	ze_event_handle_t event = new_event();
	ze_command_queue_handle_t queue = new_queue(COMPUTE_GROUP);
	ze_command_list_handle_t both[] = { regular_list(COMPUTE_GROUP, 0),
					    regular_list(COMPUTE_GROUP, 0) };

	launch(both[0], lengthy, 50, event);
	CHECK(zeCommandListAppendWaitOnEvents(both[1], 1, &event));
	CHECK(zeCommandListAppendEventReset(both[1], event));
	CHECK(zeCommandListClose(both[0]));
	CHECK(zeCommandListClose(both[1]));
	for (int i = 0; i < 100; i++) {
		CHECK(zeCommandQueueExecuteCommandLists(queue, 2, both, NULL));
		wait_for_queue(queue);
	}
	expect_each("lengthy", 100, KERNEL_NS(50));
}

/* The reset is appended after the command, and runs before it. */
static void reset_overtakes(void)
{
	ze_event_handle_t event = new_event();
	ze_command_list_handle_t worker = immediate_list(0);
	ze_command_list_handle_t other = immediate_list(0);

	launch(worker, brief, 1, event);
	wait_for(event);

	ze_event_handle_t gate = close_gate(worker);

	launch(worker, lengthy, 50, event);
	CHECK(zeCommandListAppendEventReset(other, event));
	CHECK(zeCommandListAppendBarrier(other, gate, 0, NULL));
	finish(worker);
	expect_each("brief", 1, KERNEL_NS(1));
	expect_commands("lengthy", 0, 1);
}

#ifdef ZE_IMMEDIATE_COMMAND_LIST_APPEND_EXP_NAME
static ze_event_handle_t counter_based_event(void)
{
	return event_with(TIMESTAMPS,
			  &(ze_event_pool_counter_based_exp_desc_t){
				  ZE_STRUCTURE_TYPE_COUNTER_BASED_EVENT_POOL_EXP_DESC, NULL, 3 });
}

static void append_query(ze_command_list_handle_t list, ze_event_handle_t event,
			 ze_kernel_timestamp_result_t *times, ze_event_handle_t signal)
{
	CHECK(zeCommandListAppendQueryKernelTimestamps(list, 1, &event, times, NULL, signal, 0,
						       NULL));
}

static void recorded_query(void)
{
	static ze_kernel_timestamp_result_t times;
	ze_event_handle_t event = counter_based_event();
	ze_command_list_handle_t worker = immediate_list(QUEUE_IN_ORDER);
	ze_command_list_handle_t asker = regular_list(COMPUTE_GROUP, 0);
	ze_command_queue_handle_t queue = new_queue(COMPUTE_GROUP);

	if (argument_is("used-before"))
		launch(worker, brief, 1, event);
	append_query(asker, event, &times, NULL);
	CHECK(zeCommandListClose(asker));
	for (uint32_t groups = 2; groups < 5; groups++) {
		launch(worker, lengthy, groups, event);
		wait_for(event);
		execute(queue, asker);
		wait_for_queue(queue);
		EXPECT(duration_of(times), KERNEL_NS(groups));
	}
	expect_commands("lengthy", argument_is("used-before") ? 3 : 0,
			argument_is("used-before") ? 0 : 3);
}

static long peak_kib(void)
{
	struct rusage usage;

	CHECK(getrusage(RUSAGE_SELF, &usage));
	return usage.ru_maxrss;
}

static void many_queries(void)
{
	static ze_kernel_timestamp_result_t times;
	ze_event_handle_t event = counter_based_event();
	ze_event_handle_t answered = counter_based_event();
	ze_command_list_handle_t list = immediate_list(QUEUE_IN_ORDER);
	long early_kib = 0;

	for (int i = 0; i < 20000; i++) {
		launch(list, brief, 1, event);
		append_query(list, event, &times, answered);
		wait_for(answered);
		EXPECT(duration_of(times), KERNEL_NS(1));
		early_kib = i == 1000 ? peak_kib() : early_kib;
	}
	REQUIRE(peak_kib() - early_kib < 2048);
	expect_each("brief", 20000, KERNEL_NS(1));
}

/* A copy engine loses the first time. That must not spoil the event for good. */
static void recovers(void)
{
	static char bytes[100];
	ze_event_handle_t event = new_event();
	ze_command_list_handle_t list = immediate_list_as(engine(COPY_GROUP, QUEUE_IN_ORDER));
	ze_event_handle_t gate = close_gate(list);

	for (int i = 0; i < 100; i++) {
		CHECK(zeCommandListAppendMemoryCopy(list, bytes, bytes, 100, event, 0, NULL));
		if (i)
			CHECK(zeCommandListHostSynchronize(list, UINT64_MAX));
		CHECK(zeCommandListAppendEventReset(list, event));
		if (!i)
			CHECK(zeEventHostSignal(gate));
		CHECK(zeCommandListHostSynchronize(list, UINT64_MAX));
	}
	expect_each("zeCommandListAppendMemoryCopy", 99, TRANSFER_NS(100));
	expect_untimed(1);
}
#endif

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{ "handed-on", handed_on },
		{ "reset-list", reset_list },
		{ "reset-overtakes", reset_overtakes },
#ifdef ZE_IMMEDIATE_COMMAND_LIST_APPEND_EXP_NAME
		{ "recorded-query", recorded_query },
		{ "many-queries", many_queries },
		{ "recovers", recovers },
#endif
		{ NULL, NULL },
	};

	open_device();
	brief = kernel("brief");
	lengthy = kernel("lengthy");
	return run_scenario(scenarios, argc, argv);
}
