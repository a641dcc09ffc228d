/* Work that is recorded once and run many times. */
#include "integration_tests/intel/setup.h"

/* The pauses let the host meet the device in each stage of a graph. */
static void replay_graph(ze_executable_graph_handle_t graph)
{
	const char *name = NULL;

	for (int i = 0; i < 200; i++) {
		name = run_graph(graph);
		for (int j = 0; j < 3; j++) {
			usleep(i % 100);
			launch(list, work, 2, NULL);
		}
		wait_for_list(list);
	}
	expect_each("work", 600, KERNEL_NS(2));
	expect_commands(name, 200, 0);
	expect("commands(\"Total\") == 800 and .traffic == null and .device.data.%s.min >= %llu",
	       name, KERNEL_NS(3));
}

static void graph(void)
{
	replay_graph((start(), capture_graph(NULL)));
}

static void graph_of_two_lists(void)
{
	ze_command_list_handle_t other = (start(), immediate_list(QUEUE_IN_ORDER));

	replay_graph(capture_graph(other));
}

static ze_command_list_handle_t record_in_order(void)
{
	ze_command_list_handle_t recorded = regular_list(COMPUTE_GROUP, LIST_IN_ORDER);

	launch(recorded, work, 6, NULL);
	launch(recorded, work, 6, counter_event(0));
	CHECK(zeCommandListClose(recorded));
	return recorded;
}

static void with_parameters(void)
{
	ze_command_list_handle_t recorded = (start(), record_in_order());
	char *memory = device_memory(MIB);

	for (int i = 0; i < 100; i++) {
		CHECK(zeCommandListImmediateAppendCommandListsWithParameters(list, 1, &recorded,
									     NULL, NULL, 0, NULL));
		wait_for_list(list);
	}
	CHECK(zeCommandListAppendMemoryCopyWithParameters(list, memory, memory + 4096, 64, NULL,
							  NULL, 0, NULL));
	CHECK(zeCommandListAppendMemoryFillWithParameters(list, memory, "a", 1, 256, NULL, NULL, 0,
							  NULL));
	CHECK(zeCommandListAppendLaunchKernelWithParameters(
		list, work, &(ze_group_count_t){ 6, 1, 1 }, NULL, NULL, 0, NULL));
	CHECK(zeDeviceSynchronize(ze.device));
	expect_each("work", 201, KERNEL_NS(6));
	expect_commands("Total", 203, 0);
	expect("traffic(\"Total\") == [2, 320, {other: 256, h2d: 0, d2h: 0, d2d: 64}]");
}

static uint64_t next_command_id(ze_command_list_handle_t recorded, uint32_t flags)
{
	const ze_mutable_command_id_exp_desc_t description = {
		ZE_STRUCTURE_TYPE_MUTABLE_COMMAND_ID_EXP_DESC, NULL, flags
	};
	uint64_t id;

	CHECK(zeCommandListGetNextCommandIdExp(recorded, &description, &id));
	return id;
}

static void mutable_list(void)
{
	const ze_mutable_command_list_exp_desc_t is_mutable = {
		.stype = ZE_STRUCTURE_TYPE_MUTABLE_COMMAND_LIST_EXP_DESC
	};
	ze_command_queue_handle_t queue = (open_device(), new_queue(COMPUTE_GROUP));
	ze_event_handle_t events[] = { new_event(), new_event() };
	ze_group_count_t groups = { 9, 1, 1 };
	ze_command_list_handle_t recorded;

	CHECK(zeCommandListCreate(
		ze.context, ze.device,
		&(ze_command_list_desc_t){ .stype = ZE_STRUCTURE_TYPE_COMMAND_LIST_DESC,
					   .pNext = &is_mutable },
		&recorded));

	ze_mutable_group_count_exp_desc_t change = {
		ZE_STRUCTURE_TYPE_MUTABLE_GROUP_COUNT_EXP_DESC, NULL,
		next_command_id(recorded, ZE_MUTABLE_COMMAND_EXP_FLAG_GROUP_COUNT), &groups
	};

	launch(recorded, kernel("first"), 1, NULL);

	uint64_t id = next_command_id(recorded, ZE_MUTABLE_COMMAND_EXP_FLAG_SIGNAL_EVENT);

	launch(recorded, kernel("second"), 2, events[0]);
	for (int i = 0; i < 2; i++) {
		CHECK(zeCommandListClose(recorded));
		execute(queue, recorded);
		wait_for(events[i]);
		CHECK(zeCommandQueueSynchronize(queue, UINT64_MAX));
		CHECK(zeCommandListUpdateMutableCommandSignalEventExp(recorded, id, events[1]));
		CHECK(zeCommandListUpdateMutableCommandsExp(
			recorded,
			&(ze_mutable_commands_exp_desc_t){
				ZE_STRUCTURE_TYPE_MUTABLE_COMMANDS_EXP_DESC, &change, 0 }));
	}
	expect(".device.data.first | [.call, .min, .max] == [2, 1000, 9000]");
	expect_each("second", 2, KERNEL_NS(2));
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{ "graph", graph },
		{ "graph-of-two-lists", graph_of_two_lists },
		{ "with-parameters", with_parameters },
		{ "mutable-list", mutable_list },
		{ NULL, NULL },
	};

	return run_scenario(scenarios, argc, argv);
}
