/*
 * ze_backlog plain|timed: for each line of input, submits 1,000 kernels of 1 ms, and prints JSON:
 * nanoseconds a submission. With `timed` each has an event with timestamps, which is read
 * afterwards.
 */
#include "integration_tests/ze/setup.h"
#include "utils/format/clock.h"

#define KERNELS 1000

int main(int argc, char **argv)
{
	static ze_event_handle_t events[KERNELS];
	bool is_timed = argc == 2 && !strcmp(argv[1], "timed");
	ze_command_list_handle_t list = (open_device(), immediate_list(QUEUE_IN_ORDER));
	ze_kernel_handle_t work = kernel("work");

	CHECK(zeEventPoolCreate(ze.context,
				&(ze_event_pool_desc_t){ ZE_STRUCTURE_TYPE_EVENT_POOL_DESC, NULL,
							 TIMESTAMPS, KERNELS },
				0, NULL, &last_pool));
	for (uint32_t i = 0; is_timed && i < KERNELS; i++)
		CHECK(zeEventCreate(last_pool,
				    &(ze_event_desc_t){ .stype = ZE_STRUCTURE_TYPE_EVENT_DESC,
							.index = i,
							.signal = ZE_EVENT_SCOPE_FLAG_HOST },
				    &events[i]));
	while (getchar() == '\n') {
		uint64_t start = clock_monotonic_ns();

		for (int i = 0; i < KERNELS; i++)
			launch(list, work, 1000, events[i]);

		uint64_t ns = clock_monotonic_ns() - start;

		finish(list);
		for (int i = 0; is_timed && i < KERNELS; i++) {
			EXPECT(duration_of(times_of(events[i])), KERNEL_NS(1000));
			CHECK(zeEventHostReset(events[i]));
		}
		printf("{\"ns\": %f}\n", (double)ns / KERNELS);
		fflush(stdout);
	}
	return 0;
}
