/*
 * growth KIND N: makes N threads, streams, processes or queues. Each makes one call, or for a queue
 * some launches. It then prints "done", and ends at the end of its input.
 */
#include <pthread.h>
#include <sys/wait.h>

#include "integration_tests/opencl/setup.h"

/* They are alive at once, so each has a stream of its own. */
#define THREADS_OF_PROCESS 100
#define LAUNCHES_OF_QUEUE 20

static cl_platform_id platform;

static void *call_once(void *barrier)
{
	query(platform, 1);
	if (barrier)
		pthread_barrier_wait(barrier);
	return NULL;
}

static void run_threads(int count)
{
	pthread_t threads[THREADS_OF_PROCESS];
	pthread_barrier_t barrier;

	pthread_barrier_init(&barrier, NULL, (unsigned)count);
	for (int i = 0; i < count; i++)
		REQUIRE(!pthread_create(&threads[i], NULL, call_once, &barrier));
	for (int i = 0; i < count; i++)
		pthread_join(threads[i], NULL);
	pthread_barrier_destroy(&barrier);
}

/* With no threads it makes the call itself. */
static void run_process(int threads)
{
	int status;
	pid_t child = fork();

	if (!child) {
		if (threads)
			run_threads(threads);
		else
			call_once(NULL);
		exit(0);
	}
	REQUIRE(child > 0 && waitpid(child, &status, 0) == child && !status);
}

/* None is released, so that each has a handle of its own. */
static void use_queues(long count)
{
	struct opencl cl = open_with_kernel(0);

	while (count--) {
		cl_command_queue queue = make_queue(&cl, 0);

		for (int i = 0; i < LAUNCHES_OF_QUEUE; i++)
			launch(queue, cl.kernel, NULL);
		CHECK(clFinish(queue));
	}
}

int main(int argc, char **argv)
{
	REQUIRE(argc == 3);

	const char *kind = argv[1];
	long count = strtol(argv[2], NULL, 10);

	platform = first_platform();
	if (!strcmp(kind, "threads"))
		while (count--)
			run_threads(1);
	else if (!strcmp(kind, "streams"))
		for (; count > 0; count -= THREADS_OF_PROCESS)
			run_process(THREADS_OF_PROCESS);
	else if (!strcmp(kind, "processes"))
		while (count--)
			run_process(0);
	else if (!strcmp(kind, "queues"))
		use_queues(count);
	else
		REQUIRE(!"a known kind");
	puts("done");
	fflush(stdout);
	while (getchar() != EOF)
		;
	return 0;
}
