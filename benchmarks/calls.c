/*
 * calls COUNT THREADS: for each line of input, makes an API's cheapest call COUNT times in each
 * thread, and prints JSON: nanoseconds a call, nanoseconds for the floor, and peak memory.
 * The threads are new each time. With THREADS 0, the main thread makes the calls.
 */
#include <pthread.h>
#include <unistd.h>

#include "benchmarks/api.h"
#include "integration_tests/helpers/check.h"
#include "utils/format/clock.h"

#define FLOOR_ROUNDS 100000
#define MAX_THREADS 64

static long count;
static pthread_barrier_t together;

static double measure_floor(void)
{
	uint64_t start = clock_monotonic_ns();

	for (int i = 0; i < FLOOR_ROUNDS; i++) {
		uint64_t first = clock_cycles();
		uint64_t second = clock_cycles();

		__asm__ volatile("" : : "r"(first), "r"(second));
	}
	return (double)(clock_monotonic_ns() - start) / FLOOR_ROUNDS;
}

static void *make_calls(void *ns_per_call)
{
	pthread_barrier_wait(&together);

	uint64_t start = clock_monotonic_ns();

	api_make_cheapest_calls(count);
	*(double *)ns_per_call = (double)(clock_monotonic_ns() - start) / (double)count;
	return NULL;
}

static long peak_kib(pid_t pid)
{
	char line[256];
	long kib = 0;

	snprintf(line, sizeof(line), "/proc/%d/status", pid);

	FILE *status = fopen(line, "r");

	REQUIRE(status);
	while (fgets(line, sizeof(line), status))
		if (!strncmp(line, "VmHWM:", 6))
			kib = strtol(line + 6, NULL, 10);
	fclose(status);
	return kib;
}

static double burst(unsigned thread_count)
{
	pthread_t threads[MAX_THREADS];
	double times[MAX_THREADS];
	double sum = 0;

	if (!thread_count) {
		make_calls(&sum);
		return sum;
	}
	for (unsigned i = 0; i < thread_count; i++)
		REQUIRE(!pthread_create(&threads[i], NULL, make_calls, &times[i]));
	for (unsigned i = 0; i < thread_count; i++) {
		pthread_join(threads[i], NULL);
		sum += times[i];
	}
	return sum / thread_count;
}

int main(int argc, char **argv)
{
	REQUIRE(argc == 3);

	unsigned thread_count = (unsigned)strtoul(argv[2], NULL, 10);

	REQUIRE(thread_count <= MAX_THREADS);
	count = strtol(argv[1], NULL, 10);
	api_prepare_calls();
	pthread_barrier_init(&together, NULL, thread_count ? thread_count : 1);
	while (getchar() == '\n') {
		double ns = burst(thread_count);

		printf("{\"ns\": %f, \"floor_ns\": %f, \"peak_kib\": %ld, \"parent_peak_kib\": %ld}\n",
		       ns, measure_floor(), peak_kib(getpid()), peak_kib(getppid()));
		fflush(stdout);
	}
	return 0;
}
