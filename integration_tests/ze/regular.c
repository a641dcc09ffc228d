/* Regular lists, executed many times. */
#include <signal.h>

#include "headers/thapi.h"
#include "integration_tests/ze/setup.h"

static ze_command_list_handle_t list;
static ze_command_queue_handle_t queue;
static ze_event_handle_t last_event;

/* No event; an event that the list resets and uses again; and one that stays signalled. */
static void record(void)
{
	static char bytes[100];
	ze_event_handle_t event = (open_device(), new_event());

	queue = new_queue(COMPUTE_GROUP);
	list = regular_list(COMPUTE_GROUP, 0);
	last_event = event_with(TIMESTAMPS, NULL);
	CHECK(zeCommandListAppendEventReset(list, event));
	launch(list, kernel("bare"), 1, NULL);
	launch(list, kernel("first"), 2, event);
	CHECK(zeCommandListAppendWaitOnEvents(list, 1, &event));
	CHECK(zeCommandListAppendEventReset(list, event));
	launch(list, kernel("second"), 3, event);
	CHECK(zeCommandListAppendMemoryCopy(list, bytes, bytes, sizeof(bytes), last_event, 0,
					    NULL));
	CHECK(zeCommandListClose(list));
}

static void expect_executions(int count)
{
	expect_each("bare", count, KERNEL_NS(1));
	expect_each("first", count, KERNEL_NS(2));
	expect_each("second", count, KERNEL_NS(3));
	expect_each("zeCommandListAppendMemoryCopy", count, TRANSFER_NS(100));
	expect("traffic(\"Total\")[:2] == [%d, %d]", count, 100 * count);
	expect_untimed(0);
}

static void one_at_a_time(void)
{
	ze_fence_handle_t fence;

	thapi_start();
	record();
	CHECK(zeFenceCreate(queue, &(ze_fence_desc_t){ .stype = ZE_STRUCTURE_TYPE_FENCE_DESC },
			    &fence));
	for (int i = 0; i < 100; i++) {
		CHECK(zeCommandQueueExecuteCommandLists(queue, 1, &list, fence));
		CHECK(argument_is("fence") ? zeFenceHostSynchronize(fence, UINT64_MAX)
					   : zeCommandQueueSynchronize(queue, UINT64_MAX));
		CHECK(zeFenceReset(fence));
		EXPECT(duration_of(times_of(last_event)), TRANSFER_NS(100));
	}
	expect_executions(100);
	expect_calls("zeCommandQueueExecuteCommandLists", 100);
	raise(SIGKILL);
}

static ze_event_handle_t hold_queue(void)
{
	ze_command_list_handle_t holder = regular_list(COMPUTE_GROUP, 0);
	ze_event_handle_t gate = close_gate(holder);

	CHECK(zeCommandListClose(holder));
	execute(queue, holder);
	return gate;
}

static void wait_for_queue(void)
{
	CHECK(zeCommandQueueSynchronize(queue, UINT64_MAX));
}

/* Which the specification forbids. After a wait for the queue, the list is timed again. */
static void under_way(void)
{
	thapi_start();
	record();
	if (argument_is("in-order")) {
		list = regular_list(COMPUTE_GROUP, LIST_IN_ORDER);
		launch(list, kernel("bare"), 1, NULL);
		launch(list, kernel("first"), 2, NULL);
		launch(list, kernel("second"), 3, NULL);
		CHECK(zeCommandListAppendBarrier(list, NULL, 0, NULL));
		CHECK(zeCommandListClose(list));
	}

	ze_event_handle_t gate = hold_queue();

	for (int i = 0; i < 50; i++)
		execute(queue, list);
	CHECK(zeEventHostSignal(gate));
	/* These meet an earlier execution in each of its stages. */
	for (int i = 0; i < 500; i++) {
		execute(queue, list);
		usleep(i % 7 ? 0 : i % 50);
	}
	for (int i = 0; i < 10; i++) {
		wait_for_queue();
		execute(queue, list);
	}
	wait_for_queue();
	expect_each("bare", 10, KERNEL_NS(1));
	expect_each("first", 10, KERNEL_NS(2));
	expect_each("second", 10, KERNEL_NS(3));
	expect_untimed(550L * 4);
}

/* The program takes its list for done as soon as its last event says so. */
static void waits_for_last_event(void)
{
	thapi_start();
	record();
	for (int i = 0; i < 100; i++) {
		execute(queue, list);
		wait_for(last_event);
		usleep(20);
		CHECK(zeEventHostReset(last_event));
	}
	expect_executions(100);
}

static void reset_and_recorded_again(void)
{
	thapi_start();
	record();

	ze_kernel_handle_t work = kernel("work");

	for (unsigned i = 1; i <= 400; i++) {
		CHECK(zeCommandListReset(list));
		launch(list, work, i, NULL);
		CHECK(zeCommandListClose(list));
		execute(queue, list);
		wait_for_queue();
	}
	expect(".device.data | keys == [\"Total\", \"work\"] and .work.time == %llu",
	       KERNEL_NS(80200));
}

static void toggle(void)
{
	record();
	for (int i = 0; i < 30; i++) {
		if (i % 10 == 4)
			thapi_start();
		execute(queue, list);
		if (i % 10 == 6)
			thapi_stop();
		wait_for_queue();
	}
	thapi_start();
	execute(queue, list);
	thapi_stop();
	launch(immediate_list(0), kernel("unseen"), 1, NULL);
	expect_executions(10);
	expect("calls(\"zeCommandQueueExecuteCommandLists\") == 10 and commands(\"Total\") == 40");
}

static void twice_in_one_call(void)
{
	thapi_start();
	record();
	CHECK(zeCommandQueueExecuteCommandLists(queue, 2,
						(ze_command_list_handle_t[]){ list, list }, NULL));
	wait_for_queue();
	execute(queue, list);
	wait_for_queue();
	expect_each("bare", 1, KERNEL_NS(1));
	expect_each("first", 1, KERNEL_NS(2));
	expect("commands(\"Total\") + .run.untimed_commands == 12 and traffic(\"Total\")[1] == 300");
}

#ifdef ZE_IMMEDIATE_COMMAND_LIST_APPEND_EXP_NAME
static void from_immediate_list(void)
{
	ze_event_pool_counter_based_exp_desc_t extension = {
		ZE_STRUCTURE_TYPE_COUNTER_BASED_EVENT_POOL_EXP_DESC, NULL, 3
	};

	thapi_start();
	record();

	ze_command_list_handle_t runner = immediate_list(QUEUE_IN_ORDER);
	ze_command_list_handle_t both[] = { list, regular_list(COMPUTE_GROUP, LIST_IN_ORDER) };
	ze_event_handle_t counter = event_with(TIMESTAMPS, &extension);

	launch(both[1], kernel("counted"), 8, counter);
	CHECK(zeCommandListClose(both[1]));
	for (int i = 0; i < 100; i++) {
		CHECK(zeCommandListImmediateAppendCommandListsExp(runner, 2, both, NULL, 0, NULL));
		CHECK(zeCommandListHostSynchronize(runner, UINT64_MAX));
	}
	EXPECT(duration_of(times_of(counter)), KERNEL_NS(8));
	expect_executions(100);
	expect_each("counted", 100, KERNEL_NS(8));
}
#endif

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{ "one-at-a-time", one_at_a_time },
		{ "under-way", under_way },
		{ "waits-for-last-event", waits_for_last_event },
		{ "recorded-again", reset_and_recorded_again },
		{ "toggle", toggle },
		{ "twice-in-one-call", twice_in_one_call },
#ifdef ZE_IMMEDIATE_COMMAND_LIST_APPEND_EXP_NAME
		{ "from-immediate-list", from_immediate_list },
#endif
		{ NULL, NULL },
	};

	return run_scenario(scenarios, argc, argv);
}
