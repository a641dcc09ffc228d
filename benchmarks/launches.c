/*
 * launches COUNT BATCH plain|timed: for each line of input, launches an empty kernel COUNT times,
 * with a wait after every BATCH, and prints JSON. "timed" reads each launch's device times, as a
 * program that profiles itself does.
 */
#include "integration_tests/programs/setup.h"
#include "utils/format/clock.h"

#define MAX_BATCH 1000

static void launch_all(const struct opencl *cl, long count, long batch, bool timed)
{
	static cl_event events[MAX_BATCH];

	for (long done = 0; done < count; done += batch) {
		for (long i = 0; i < batch; i++)
			launch(cl->queue, cl->kernel, timed ? &events[i] : NULL);
		CHECK(clFinish(cl->queue));
		for (long i = 0; timed && i < batch; i++) {
			device_ns(events[i]);
			CHECK(clReleaseEvent(events[i]));
		}
	}
}

int main(int argc, char **argv)
{
	REQUIRE(argc == 4);

	long count = strtol(argv[1], NULL, 10);
	long batch = strtol(argv[2], NULL, 10);
	bool timed = !strcmp(argv[3], "timed");
	struct opencl cl = open_with_kernel(timed ? CL_QUEUE_PROFILING_ENABLE : 0);

	REQUIRE(batch > 0 && batch <= MAX_BATCH && count % batch == 0);
	while (getchar() == '\n') {
		uint64_t start = clock_monotonic_ns();

		launch_all(&cl, count, batch, timed);
		printf("{\"ns\": %f}\n", (double)(clock_monotonic_ns() - start) / (double)count);
		fflush(stdout);
	}
	return 0;
}
