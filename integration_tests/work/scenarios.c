/* Linked with one API's side of work.h, and not with libThapi.so. */
#include "headers/thapi.h"
#include "integration_tests/work/work.h"

static void launch_times(enum work_kernel which, long count)
{
	while (count--)
		work_launch(which);
}

static void mixed(void)
{
	launch_times(SAXPY, 10);
	launch_times(SCALE, 20);
	launch_times(PLAIN, 40);
	work_to_device(10);
	work_to_device(2000);
	work_to_host(300);
	work_on_device(1024);
	work_fill(64);
	work_wait();
}

/* The work finishes after its ranges have ended. */
static void ranges(void)
{
	thapi_range_push("outer");
	launch_times(SAXPY, 2);
	for (int i = 0; i < 3; i++) {
		thapi_range_push("inner");
		launch_times(SCALE, 4);
		thapi_mark("step");
		thapi_range_pop();
	}
	thapi_range_pop();
	launch_times(PLAIN, 5);
	thapi_range_push("wait");
	work_wait();
	thapi_range_pop();
}

/* Launches as many kernels as each line of its input says, and answers with a line. */
static void steps(void)
{
	char line[32];

	while (fgets(line, sizeof(line), stdin)) {
		launch_times(PLAIN, strtol(line, NULL, 10));
		work_wait();
		printf("%d\n", getpid());
		fflush(stdout);
	}
}

static void *freed_late;

static void free_late(void)
{
	work_free(freed_late);
}

static void leaks(void)
{
	freed_late = work_allocate(1);
	atexit(free_late);
	work_allocate(1000);
	work_free(work_allocate(50));
	work_allocate(24);
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{ "mixed", mixed }, { "ranges", ranges }, { "steps", steps },
		{ "leaks", leaks }, { NULL, NULL },
	};

	work_open();
	return run_scenario(scenarios, argc, argv);
}
