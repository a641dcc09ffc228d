/* Keeps the CPU busy in known places. It is built optimised, with no frame pointers. */
#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#include <sys/wait.h>
#include <thapi.h>
#include <time.h>

#include "integration_tests/helpers/scenario.h"
#include "integration_tests/stacks/support.h"

#define SLICE 1000000L
#define SLICES 100

static char *program;

static OWN_FRAME void three_parts(void)
{
	spin(3 * SLICE);
}

static OWN_FRAME void one_part(void)
{
	spin(SLICE);
}

static double cpu_seconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* In turns, so that a change in the machine's speed affects both. */
static void split(void)
{
	while (cpu_seconds() < 1.5) {
		three_parts();
		one_part();
	}
	printf("%.0f\n", cpu_seconds() * 1e9);
}

static OWN_FRAME void for_a_while(void)
{
	for (double start = cpu_seconds(); cpu_seconds() < start + 0.1;)
		one_part();
}

#define PLACE(name)                      \
	static OWN_FRAME void name(void) \
	{                                \
		for_a_while();           \
		STAY();                  \
	}

PLACE(while_on)
PLACE(while_off)
PLACE(in_child)
PLACE(after_exec)

static void *in_thread(void *unused)
{
	for_a_while();
	return unused;
}

static void in_handler(int signal)
{
	(void)signal;
	for_a_while(); /* NOLINT(bugprone-signal-handler): it is raised where that is safe */
	STAY();
}

static OWN_FRAME void with_large_frame(void)
{
	volatile char frame[100000];

	frame[0] = 0;
	for_a_while();
	frame[1] = frame[0];
}

static OWN_FRAME void in_library(const char *path)
{
	void *library = dlopen(path, RTLD_NOW);

	REQUIRE(library);
	((void (*)(long))dlsym(library, "busy_library"))(SLICES * SLICE);
	CHECK(dlclose(library));
}

static OWN_FRAME void in_vdso(void)
{
	struct timespec now;

	for (long i = 0; i < 3 * SLICE; i++)
		clock_gettime(CLOCK_MONOTONIC, &now);
}

static void places(void)
{
	pthread_t thread;

	CHECK(pthread_create(&thread, NULL, in_thread, NULL));
	CHECK(pthread_join(thread, NULL));
	if (!fork()) {
		in_child();
		execl(program, program, "after-exec", NULL);
	}
	wait(NULL);
	signal(SIGUSR1, in_handler);
	raise(SIGUSR1);
	with_large_frame();
	in_library("./first.so");
	in_library("./stripped.so");
	in_vdso();
	STAY();
}

static void ranges(void)
{
	while_off();
	thapi_range_push("wanted");
	if (!fork()) {
		in_child();
		exit(0);
	}
	while_on();
	thapi_range_pop();
	while_off();
	wait(NULL);
}

static void toggle(void)
{
	void *library = dlopen(scenario_argument, RTLD_NOW);

	for (int i = 0; i < 2; i++) {
		while_off();
		((void (*)(void))dlsym(library, "thapi_start"))();
		while_on();
		((void (*)(void))dlsym(library, "thapi_stop"))();
	}
}

/* It makes no call by which it would learn of an order. */
static void controlled(void)
{
	char command[64];

	for (int i = 0; i < 2; i++) {
		(i ? while_on : while_off)();
		snprintf(command, sizeof(command), "iprof --control %d %s", getpid(),
			 i ? "stop" : "start");
		CHECK(system(command));
	}
	while_off();
	STAY();
}

static void windowed(void)
{
	while_off();
	sleep(1);
	while_on();
	usleep(1500000);
	while_off();
	STAY();
}

static void move_to(int cpu)
{
	cpu_set_t only;

	CPU_ZERO(&only);
	CPU_SET(cpu, &only);
	CHECK(sched_setaffinity(0, sizeof(only), &only));
}

/* It leaves the processor whose ring overflowed, if it can, so that no record follows the loss. */
static void stops_iprof(void)
{
	cpu_set_t others;
	int first = sched_getcpu();

	CHECK(sched_getaffinity(0, sizeof(others), &others));
	CPU_CLR(first, &others);
	move_to(first);
	kill(getppid(), SIGSTOP);
	for (int i = 0; i < 4; i++)
		for_a_while();
	sched_setaffinity(0, sizeof(others), &others);
	kill(getppid(), SIGCONT);
	usleep(100000);
	for_a_while();
	STAY();
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{ "split", split },
		{ "places", places },
		{ "after-exec", after_exec },
		{ "ranges", ranges },
		{ "toggle", toggle },
		{ "controlled", controlled },
		{ "windowed", windowed },
		{ "stops-iprof", stops_iprof },
		{ NULL, NULL },
	};

	program = argv[0];
	return run_scenario(scenarios, argc, argv);
}
