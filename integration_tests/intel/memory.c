/* Over 100,000 commands in each way of submitting them, the device's memory stays flat. */
#include "integration_tests/intel/setup.h"

#define COMMANDS 100000
#define BETWEEN_WAITS 50

static ze_event_handle_t event;
static ze_command_list_handle_t recorded;
static ze_executable_graph_handle_t graph;

static long device_bytes(void)
{
	return (long)((uint64_t(*)(void))dlsym(RTLD_DEFAULT, "xe_bound_bytes"))();
}

/* `submit` submits BETWEEN_WAITS commands. Nothing may grow once a tenth of all have run. */
static void repeat(void (*submit)(void))
{
	long before = device_bytes();
	long early = 0;

	for (int done = 0; done < COMMANDS; done += BETWEEN_WAITS) {
		submit();
		wait_for_list(list);
		early = done == COMMANDS / 10 ? device_bytes() : early;
	}
	REQUIRE(device_bytes() - early < MIB);
	fprintf(stderr, "%ld bytes more\n", device_bytes() - before);
}

static void launch_many(void)
{
	for (int i = 0; i < BETWEEN_WAITS; i++)
		launch(list, work, 1, i % 2 ? event : NULL);
}

static void counter_events(void)
{
	event = (start(), counter_event(ZE_EVENT_COUNTER_BASED_FLAG_DEVICE_TIMESTAMP));
	repeat(launch_many);
	expect_each("work", COMMANDS, KERNEL_NS(1));
}

static void launch_and_reset(void)
{
	for (int i = 0; i < BETWEEN_WAITS; i++) {
		launch(list, work, 1, event);
		CHECK(zeCommandListAppendWaitOnEvents(list, 1, &event));
		CHECK(zeCommandListAppendEventReset(list, event));
	}
}

static void reset_in_order(void)
{
	event = (start(), new_event());
	repeat(launch_and_reset);
	expect_each("work", COMMANDS, KERNEL_NS(1));
}

static void reset_out_of_order(void)
{
	list = (start(), immediate_list(0));
	event = new_event();
	repeat(launch_and_reset);
	expect("commands(\"work\") >= 100 and commands(\"work\") + .run.untimed_commands == %d",
	       COMMANDS);
	expect(".device.data.work | [.min, .max] == [1000, 1000]");
	expect(".run.notes | any(contains(\"too often to save them all\"))");
}

static void execute_recorded(void)
{
	CHECK(zeCommandListImmediateAppendCommandListsExp(list, 1, &recorded, NULL, 0, NULL));
}

/* As a SYCL graph that is not a chain. */
static void replayed_list(void)
{
	recorded = (start(), regular_list(COMPUTE_GROUP, 0));
	event = new_event();
	for (int i = 0; i < BETWEEN_WAITS; i++) {
		launch(recorded, work, 1, event);
		CHECK(zeCommandListAppendWaitOnEvents(recorded, 1, &event));
		CHECK(zeCommandListAppendEventReset(recorded, event));
	}
	CHECK(zeCommandListClose(recorded));
	repeat(execute_recorded);
	expect_each("work", COMMANDS, KERNEL_NS(1));
}

static void run_graphs(void)
{
	for (int i = 0; i < BETWEEN_WAITS; i++)
		run_graph(graph);
}

static void graphs(void)
{
	graph = (start(), capture_graph(NULL));
	repeat(run_graphs);
	expect_commands("Total", COMMANDS, 0);
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{ "counter-events", counter_events },
		{ "reset-in-order", reset_in_order },
		{ "reset-out-of-order", reset_out_of_order },
		{ "replayed-list", replayed_list },
		{ "graphs", graphs },
		{ NULL, NULL },
	};

	return run_scenario(scenarios, argc, argv);
}
