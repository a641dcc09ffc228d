/*
 * overlap before|after: two kernels of 200 ms, each with 100 ms of host work before or after its
 * wait.
 *
 * overlap each: 100 kernels of 2 ms, each with a wait and then 1 ms of host work.
 */
#include "headers/thapi.h"
#include "integration_tests/ze/setup.h"

int main(int argc, char **argv)
{
	REQUIRE(argc == 2);
	open_device();

	ze_command_list_handle_t list = immediate_list(QUEUE_IN_ORDER);
	ze_kernel_handle_t lengthy = kernel("lengthy");
	bool is_each = !strcmp(argv[1], "each");

	for (int i = 0; i < (is_each ? 100 : 2); i++) {
		ze_event_handle_t done = new_event();

		launch(list, lengthy, is_each ? 2000 : 200000, done);
		if (strcmp(argv[1], "before") != 0)
			wait_for(done);
		thapi_range_push("read_input");
		usleep(is_each ? 1000 : 100000);
		thapi_range_pop();
		wait_for(done);
	}
	return 0;
}
