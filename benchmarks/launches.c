/*
 * launches COUNT BATCH plain|timed: for each line of input, launches an empty kernel COUNT times,
 * with a wait after every BATCH, and prints JSON: nanoseconds a launch, and allocations in all.
 */
#include <pthread.h>

#include "benchmarks/allocations.h"
#include "benchmarks/api.h"
#include "integration_tests/helpers/check.h"
#include "utils/format/clock.h"

static void *sleep_for_ever(void *unused)
{
	pause();
	return unused;
}

int main(int argc, char **argv)
{
	REQUIRE(argc == 4);

	long count = strtol(argv[1], NULL, 10);
	long batch = strtol(argv[2], NULL, 10);
	bool timed = !strcmp(argv[3], "timed");

	REQUIRE(batch > 0 && batch <= MAX_BATCH && count % batch == 0);
	/* Real drivers have threads, and without one the C library's locks are cheaper. */
	REQUIRE(!pthread_create(&(pthread_t){ 0 }, NULL, sleep_for_ever, NULL));
	api_prepare_launches(timed);
	while (getchar() == '\n') {
		long allocations_before = allocations;
		uint64_t start = clock_monotonic_ns();

		for (long done = 0; done < count; done += batch)
			api_launch_and_wait(batch, timed);
		printf("{\"ns\": %f, \"allocations\": %ld}\n",
		       (double)(clock_monotonic_ns() - start) / (double)count,
		       allocations - allocations_before);
		fflush(stdout);
	}
	return 0;
}
