/* OpenMP programs that offload to the host's own processor. Each prints what it has computed. */
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <thapi.h>
#include <unistd.h>

#include <stdio.h>

/* Only the test of the toggle loads libThapi.so, which switches recording off. */
#pragma weak thapi_start
#pragma weak thapi_stop

#define COUNT 1000

static int numbers[COUNT];

static void add_one(void)
{
#pragma omp target map(tofrom : numbers) /* target */
	for (int i = 0; i < COUNT; i++)
		numbers[i] += i + 1;
}

static void constructs(void)
{
#pragma omp target enter data map(to : numbers)
	for (int i = 0; i < 3; i++)
		add_one();		       /* target */
#pragma omp target update from(numbers [0:10]) /* update */
#pragma omp target exit data map(from : numbers)
}

static void routines(void)
{
	int host = omp_get_initial_device();
	void *first = omp_target_alloc(400, 0);
	void *second = omp_target_alloc(400, 0);

	numbers[9] = 7;
	omp_target_memcpy(first, numbers, 400, 0, 0, 0, host);
	omp_target_memcpy(second, first, 200, 0, 0, 0, 0);
	omp_target_memcpy(numbers + 1, second, 100, 0, 0, host, 0);
	omp_target_free(first, 0);
}

static void threads(void)
{
	int sums[4] = { 0 };

	for (int round = 0; round < 5; round++) {
#pragma omp parallel for num_threads(4)
		for (int i = 0; i < 4; i++) {
#pragma omp target map(tofrom : sums [i:1])
			sums[i] += i;
		}
	}
	numbers[9] = sums[3];
}

static void nowait(void)
{
	for (int i = 0; i < 10; i++) {
#pragma omp target nowait map(tofrom : numbers) depend(inout : numbers)
		numbers[9]++;
	}
#pragma omp taskwait
}

static void toggle(void)
{
	add_one();
	thapi_start();
	add_one();
	add_one();
	thapi_stop();
	add_one();
	/* LLVM passes commands on only once it has counted the processors. */
	omp_get_num_procs();
	printf("%d\n", omp_control_tool(omp_control_tool_start, 0, NULL));
	add_one();
	omp_control_tool(omp_control_tool_pause, 0, NULL);
	add_one();
}

static void forks(void)
{
	add_one();
	if (!fork()) {
		add_one();
		_exit(0);
	}
	wait(NULL);
}

static void small(void)
{
	thapi_range_push("loop");
#pragma omp target data map(alloc : numbers)
	for (int i = 0; i < 5000; i++) {
#pragma omp target update to(numbers [i % COUNT:1])
	}
	thapi_range_pop();
}

static void round_trips(void)
{
	static int large[1 << 20];

	thapi_range_push("loop");
#pragma omp target data map(to : large)
	for (int i = 0; i < 100; i++) {
#pragma omp target
		large[i] = i + 1;
#pragma omp target update from(large)
#pragma omp target update to(large)
	}
	thapi_range_pop();
	numbers[9] = large[9];
}

static void pauses(void)
{
	add_one();
	omp_pause_resource(omp_pause_hard, omp_get_initial_device());
}

static void crash(void)
{
	add_one();
#pragma omp target
	*(volatile int *)8 = 0;
}

int main(int count, char **arguments)
{
	static const struct {
		const char *name;
		void (*run)(void);
	} ways[] = { { "constructs", constructs }, { "routines", routines },
		     { "threads", threads },	   { "nowait", nowait },
		     { "toggle", toggle },	   { "forks", forks },
		     { "small", small },	   { "round-trips", round_trips },
		     { "pauses", pauses },	   { "crash", crash } };

	for (size_t i = 0; count > 1 && i < sizeof(ways) / sizeof(*ways); i++)
		if (!strcmp(arguments[1], ways[i].name)) {
			ways[i].run();
			printf("%d %d\n", numbers[9], numbers[10]);
			return 0;
		}
	return 2;
}
