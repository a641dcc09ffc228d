/* A program that is linked with libThapi.so. */
#include <pthread.h>
#include <sys/wait.h>

#include "headers/thapi.h"
#include "integration_tests/helpers/scenario.h"
#include "integration_tests/opencl/setup.h"

static char *program;

static void expect_toggles(int starts, int stops)
{
	expect(".run.toggle == {start: %d, stop: %d}", starts, stops);
}

static void region(void)
{
	struct opencl cl = open_with_kernel(0);
	cl_mem buffer = make_buffer(&cl, 64);
	cl_event gate = make_gate(&cl);
	char bytes[64];

	/* Submitted while off, and finished while on. */
	launch_after(gate, cl.queue, cl.kernel, NULL);
	CHECK(clEnqueueReadBuffer(cl.queue, buffer, CL_FALSE, 0, 64, bytes, 0, NULL, NULL));
	thapi_start();
	CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
	CHECK(clEnqueueReadBuffer(cl.queue, buffer, CL_TRUE, 0, 8, bytes, 0, NULL, NULL));
	/* Submitted while on, and finished while off. */
	gate = make_gate(&cl);
	launch_after(gate, cl.queue, cl.kernel, NULL);
	launch(cl.queue, cl.kernel, NULL);
	thapi_stop();
	CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
	launch(cl.queue, cl.kernel, NULL);
	CHECK(clFinish(cl.queue));
	expect_calls("Total", 5);
	expect_commands("empty", 2, 0);
	expect("traffic(\"Total\")[:2] == [1, 8]");
	expect_toggles(1, 2);
	_exit(0);
}

static void not_nested(void)
{
	cl_platform_id platform = first_platform();

	thapi_start();
	thapi_start();
	query(platform, 1);
	thapi_stop();
	query(platform, 10);
	thapi_stop();
	thapi_start();
	query(platform, 100);
	expect_calls("Total", 101);
	expect_toggles(3, 3);
}

static void never_on(void)
{
	query(first_platform(), 5);
}

static void *start(void *unused)
{
	thapi_start();
	return unused;
}

static void other_thread(void)
{
	cl_platform_id platform = first_platform();
	pthread_t thread;

	REQUIRE(!pthread_create(&thread, NULL, start, NULL));
	pthread_join(thread, NULL);
	query(platform, 4);
	expect_calls("Total", 4);
}

static void switch_over(cl_program built, void *on)
{
	(void)built;
	(on ? thapi_start : thapi_stop)();
}

static void build_and_switch(const struct opencl *cl, bool on)
{
	const char *source = "kernel void empty(void) {}";

	CHECK(clBuildProgram(clCreateProgramWithSource(cl->context, 1, &source, NULL, NULL), 0,
			     NULL, "", switch_over, on ? &source : NULL));
}

/* PoCL runs the callback inside the build. */
static void during_call(void)
{
	struct opencl cl = open_on(first_platform(), 0);

	build_and_switch(&cl, true);
	query(cl.platform, 2);
	build_and_switch(&cl, false);
	query(cl.platform, 20);
	expect_calls("clBuildProgram", 1);
	expect_calls("Total", 4);
}

static void fork_and_exec(void)
{
	cl_platform_id platform = first_platform();

	if (fork() == 0) {
		query(platform, 1);
		exit(0);
	}
	thapi_start();
	if (fork() == 0) {
		query(platform, 10);
		thapi_stop();
		exit(0);
	}
	while (wait(NULL) > 0)
		;
	query(platform, 100);
	expect_calls("Total", 110);
	execl(program, program, "never-on", NULL);
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{ "region", region },
		{ "not-nested", not_nested },
		{ "never-on", never_on },
		{ "other-thread", other_thread },
		{ "during-call", during_call },
		{ "fork-and-exec", fork_and_exec },
		{ NULL, NULL },
	};

	program = argv[0];
	return run_scenario(scenarios, argc, argv);
}
