/* Immediate lists, with each way of giving their commands events. */
#include <pthread.h>
#include <signal.h>
#include <sys/wait.h>

#include "integration_tests/ze/setup.h"

static ze_command_list_handle_t list;
static ze_kernel_handle_t work;

static void start(void)
{
	open_device();
	list = immediate_list(argument_is("in-order") ? QUEUE_IN_ORDER : 0);
	work = kernel("work");
}

static void many(void)
{
	start();
	for (int i = 0; i < 100001; i++)
		launch(list, work, 1, NULL);
	expect_each("work", 100001, KERNEL_NS(1));
}

/* They signal when they would untraced: the short kernel is not held up by the long one. */
static void own_events(void)
{
	ze_event_handle_t slow = (start(), event_with(TIMESTAMPS, NULL));
	ze_event_handle_t quick = event_with(TIMESTAMPS, NULL);
	ze_event_handle_t gate = close_gate(list);

	launch(list, kernel("slow"), 20000, slow);
	launch(list, kernel("quick"), 5, quick);
	launch(list, work, 7, event_with(0, NULL));
	EXPECT(zeEventQueryStatus(quick), ZE_RESULT_NOT_READY);
	CHECK(zeEventHostSignal(gate));
	wait_for(slow);
	EXPECT(duration_of(times_of(slow)), KERNEL_NS(20000));
	EXPECT(duration_of(times_of(quick)), KERNEL_NS(5));
	EXPECT((uint32_t)(times_of(quick).global.kernelStart - times_of(slow).global.kernelStart),
	       1);
	expect_each("slow", 1, KERNEL_NS(20000));
	expect_each("quick", 1, KERNEL_NS(5));
	expect_each("work", 1, KERNEL_NS(7));
	expect(".run.devices[0].busy_time == %llu", KERNEL_NS(20000));
	expect("calls(\"zeEventPoolCreate\") == 4 and calls(\"zeEventQueryKernelTimestamp\") == 4");
}

static void expect_alternation(int rounds)
{
	expect_each("even", rounds / 2, KERNEL_NS(2));
	expect_each("odd", rounds / 2, KERNEL_NS(3));
	expect_untimed(0);
}

static void launch_in_turn(int round, ze_event_handle_t signal)
{
	static ze_kernel_handle_t both[2];

	if (!both[0]) {
		both[0] = kernel("even");
		both[1] = kernel("odd");
	}
	launch(list, both[round % 2], 2 + round % 2, signal);
}

/* The program learns of the end from another event, or not at all from ours. */
static void reset_by_host(void)
{
	ze_event_handle_t event = (start(), new_event());

	for (int i = 0; i < 100; i++) {
		launch_in_turn(i, event);
		if (i % 4 < 2)
			wait_for(event);
		else
			usleep(100);
		CHECK(zeEventHostReset(event));
	}
	launch_in_turn(0, event);
	usleep(100);
	CHECK(zeEventDestroy(event));
	launch_in_turn(1, new_event());
	usleep(100);
	CHECK(zeEventPoolDestroy(last_pool));
	expect_alternation(102);
}

static void reset_by_device(void)
{
	ze_event_handle_t event = (start(), new_event());
	ze_event_handle_t gate = close_gate(list);

	for (int i = 0; i < 100; i++) {
		launch_in_turn(i, event);
		CHECK(zeCommandListAppendWaitOnEvents(list, 1, &event));
		CHECK(zeCommandListAppendEventReset(list, event));
	}
	CHECK(zeEventHostSignal(gate));
	finish(list);
	EXPECT(zeEventQueryStatus(event), ZE_RESULT_NOT_READY);
	expect_alternation(100);
}

static void never_reset(void)
{
	ze_event_handle_t event = (start(), event_with(TIMESTAMPS, NULL));

	for (int half = 0; half < 2; half++) {
		ze_event_handle_t gate = close_gate(list);

		for (int i = 0; i < 50; i++) {
			launch_in_turn(i, event);
			if (!argument_is("in-order"))
				CHECK(zeCommandListAppendBarrier(list, NULL, 0, NULL));
		}
		EXPECT(zeEventQueryStatus(event),
		       half && !argument_is("in-order") ? ZE_RESULT_SUCCESS : ZE_RESULT_NOT_READY);
		CHECK(zeEventHostSignal(gate));
		finish(list);
		EXPECT(duration_of(times_of(event)), KERNEL_NS(3));
	}
	expect_alternation(100);
}

/* Both write the one event in any order, so no time is better than a wrong one. */
static void shared_without_order(void)
{
	ze_event_handle_t event = (start(), new_event());
	ze_event_handle_t gate = close_gate(list);

	launch_in_turn(0, event);
	launch_in_turn(1, event);
	CHECK(zeEventHostSignal(gate));
	finish(list);
	CHECK(zeEventHostReset(event));
	launch(list, work, 1, event);
	expect_commands("work", 1, 2);
}

static void shared_pool(void)
{
	ze_event_handle_t event =
		(start(),
		 event_with(ZE_EVENT_POOL_FLAG_HOST_VISIBLE | ZE_EVENT_POOL_FLAG_IPC, NULL));

	static char bytes[100];

	CHECK(zeCommandListAppendMemoryCopy(list, bytes, bytes, sizeof(bytes), event, 0, NULL));
	wait_for(event);
	CHECK(zeEventHostReset(event));
	launch(list, work, 1, event);
	wait_for(event);
	expect_each("zeCommandListAppendMemoryCopy", 1, TRANSFER_NS(100));
	expect_commands("work", argument_is("in-order"), !argument_is("in-order"));
}

#ifdef ZE_EVENT_POOL_COUNTER_BASED_EXP_NAME
static void counter_based(void)
{
	ze_event_pool_counter_based_exp_desc_t extension = {
		ZE_STRUCTURE_TYPE_COUNTER_BASED_EVENT_POOL_EXP_DESC, NULL, 1
	};
	ze_event_handle_t plain =
		(start(), event_with(ZE_EVENT_POOL_FLAG_HOST_VISIBLE, &extension));
	ze_event_handle_t timed = event_with(TIMESTAMPS, &extension);
	ze_event_handle_t gate = close_gate(list);
	ze_kernel_timestamp_result_t copied;
	ze_event_pool_flags_t flags;

	CHECK(zeEventPoolGetFlags(last_pool, &flags));
	EXPECT(flags, ZE_EVENT_POOL_FLAG_HOST_VISIBLE);
	for (int i = 0; i < 100; i++)
		launch_in_turn(i, plain);
	launch(list, work, 9, timed);
	CHECK(zeCommandListAppendQueryKernelTimestamps(list, 1, &timed, &copied, NULL, NULL, 0,
						       NULL));
	launch(list, work, 11, timed);
	EXPECT(zeEventQueryStatus(plain), ZE_RESULT_NOT_READY);
	CHECK(zeEventHostSignal(gate));
	wait_for(timed);
	CHECK(zeEventQueryStatus(plain));
	EXPECT(duration_of(copied), KERNEL_NS(9));
	EXPECT(duration_of(times_of(timed)), KERNEL_NS(11));
	expect_alternation(100);
	expect(".device.data.work.time == %llu and calls(\"zeCommandListAppendSignalEvent\") == 0",
	       KERNEL_NS(20));
}
#endif

/* One kernel after another, over several wraps of a narrow clock, some with a wrap inside. */
static void clock_wraps(void)
{
	ze_event_handle_t event = (start(), new_event());

	for (int i = 0; i < 60; i++) {
		launch(list, work, 2000, event);
		wait_for(event);
		CHECK(zeEventHostReset(event));
		usleep(i == 40 ? 100000 : 0);
	}
	expect_each("work", 60, KERNEL_NS(2000));
	expect(".run.devices[0].busy_time == %llu", KERNEL_NS(120000));
}

static void host_signal(void)
{
	ze_event_handle_t gate = (start(), close_gate(list));
	ze_command_list_handle_t other = immediate_list(0);

	for (int i = 0; i < 600; i++)
		launch(list, work, 1, NULL);
	launch(other, work, 1, NULL);
	finish(other);
	if (!argument_is("never"))
		CHECK(zeEventHostSignal(gate));
	expect_commands("work", argument_is("never") ? 1 : 601, argument_is("never") ? 600 : 0);
}

static void wait_and_die(void)
{
	ze_command_queue_desc_t description = engine(COMPUTE_GROUP, 0);
	ze_event_handle_t event = (start(), new_event());

	description.mode = ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS;
	if (argument_is("synchronous"))
		list = immediate_list_as(description);
	launch(list, work, 100, NULL);
	launch(list, work, 200, event);
	if (argument_is("event"))
		wait_for(event);
	while (argument_is("query") && zeEventQueryStatus(event))
		;
	expect_commands("work", 2, 0);
	raise(SIGKILL);
}

static void *launch_and_wait(void *unused)
{
	ze_command_list_handle_t own = immediate_list(0);
	ze_event_pool_desc_t description = { ZE_STRUCTURE_TYPE_EVENT_POOL_DESC, NULL,
					     ZE_EVENT_POOL_FLAG_HOST_VISIBLE, 1 };
	ze_event_pool_handle_t pool;
	ze_event_handle_t event;

	CHECK(zeEventPoolCreate(ze.context, &description, 0, NULL, &pool));
	for (int i = 0; i < 500; i++) {
		CHECK(zeEventCreate(
			pool, &(ze_event_desc_t){ .stype = ZE_STRUCTURE_TYPE_EVENT_DESC }, &event));
		launch(own, work, 4, NULL);
		launch(own, work, 4, event);
		wait_for(event);
		CHECK(zeEventDestroy(event));
	}
	return unused;
}

static void threads(void)
{
	pthread_t running[4];

	start();
	for (int i = 0; i < 4; i++)
		REQUIRE(!pthread_create(&running[i], NULL, launch_and_wait, NULL));
	for (int i = 0; i < 4; i++)
		REQUIRE(!pthread_join(running[i], NULL));
	expect_each("work", 4000, KERNEL_NS(4));
}

static void launch_once_more(void)
{
	launch(list, work, 1000, NULL);
}

static void fork_and_exit_handler(void)
{
	int status;

	start();
	launch_once_more();

	pid_t child = fork();

	if (!child)
		exit(zeInit(0));
	REQUIRE(waitpid(child, &status, 0) == child && status == 0);
	atexit(launch_once_more);
	expect_commands("work", 2, 0);
	expect("calls(\"zeInit\") == 2 and .run.processes == 2");
}

/* The driver checks that nothing of the tracer's is left in a context. */
static void contexts_end(void)
{
	for (int round = 0; round < 3; round++) {
		ze_event_handle_t event = (start(), new_event());
		ze_event_pool_handle_t pool = last_pool;

		launch(list, work, 2000, event);
		CHECK(zeCommandListAppendWaitOnEvents(list, 1, &event));
		CHECK(zeCommandListAppendEventReset(list, event));
		launch(list, work, 2000, NULL);
		usleep(10000);
		CHECK(zeCommandListDestroy(list));
		CHECK(zeEventDestroy(event));
		CHECK(zeEventPoolDestroy(pool));
		CHECK(zeContextDestroy(ze.context));
	}
	expect_each("work", 6, KERNEL_NS(2000));
}

static void without_timing(void)
{
	static char bytes[64];
	ze_event_handle_t event = (start(), new_event());

	CHECK(zeCommandListAppendMemoryCopy(list, bytes, bytes, sizeof(bytes), NULL, 0, NULL));
	launch(list, work, 1, event);
	wait_for(event);
	expect("traffic(\"Total\")[1] == 64");
	expect_commands("Total", 0, argument_is("untimed") ? 2 : 0);
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{ "many", many },
		{ "own-events", own_events },
		{ "reset-by-host", reset_by_host },
		{ "reset-by-device", reset_by_device },
		{ "never-reset", never_reset },
		{ "shared-without-order", shared_without_order },
		{ "shared-pool", shared_pool },
#ifdef ZE_EVENT_POOL_COUNTER_BASED_EXP_NAME
		{ "counter-based", counter_based },
#endif
		{ "clock-wraps", clock_wraps },
		{ "host-signal", host_signal },
		{ "wait-and-die", wait_and_die },
		{ "threads", threads },
		{ "fork-and-exit-handler", fork_and_exit_handler },
		{ "contexts-end", contexts_end },
		{ "without-timing", without_timing },
		{ NULL, NULL },
	};

	return run_scenario(scenarios, argc, argv);
}
