/*
 * waits QUEUES: keeps that many queues blocked. For each line of input it launches and waits 500
 * times on one more, and prints JSON: this thread's CPU time for each, in nanoseconds.
 */
#include "integration_tests/opencl/setup.h"
#include "utils/format/clock.h"

#define WAITS 500

int main(int argc, char **argv)
{
	struct opencl cl = open_with_kernel(0);
	cl_event gate = make_gate(&cl);

	REQUIRE(argc == 2);
	for (long left = strtol(argv[1], NULL, 10); left > 0; left--)
		launch_after(gate, make_queue(&cl, 0), cl.kernel, NULL);
	while (getchar() == '\n') {
		uint64_t start = clock_ns(CLOCK_THREAD_CPUTIME_ID);

		for (int i = 0; i < WAITS; i++) {
			launch(cl.queue, cl.kernel, NULL);
			CHECK(clFinish(cl.queue));
		}
		printf("{\"ns\": %f}\n",
		       (double)(clock_ns(CLOCK_THREAD_CPUTIME_ID) - start) / WAITS);
		fflush(stdout);
	}
	return 0;
}
