/* Waits for device work in one of several ways, then dies in the way that its argument names. */
#include <semaphore.h>
#include <signal.h>

#include "integration_tests/helpers/scenario.h"
#include "integration_tests/opencl/setup.h"

#define LAUNCHES 10

static struct opencl cl;
static cl_event last;
static sem_t called_back;

static void die(void)
{
	if (argument_is("_exit"))
		_exit(3);
	if (argument_is("abort"))
		abort();
	if (argument_is("SIGSEGV"))
		*(volatile char *)"read-only" = 0;
	raise(SIGKILL);
}

static void launch_all(void)
{
	cl = open_with_kernel(0);
	query(cl.platform, 1000);
	expect_calls("clGetPlatformInfo", 1000);
	expect_calls("clEnqueueNDRangeKernel", LAUNCHES);
	for (int i = 1; i <= LAUNCHES; i++)
		launch(cl.queue, cl.kernel, i == LAUNCHES ? &last : NULL);
	CHECK(clFlush(cl.queue));
}

static void die_after_waiting(void)
{
	expect_commands("empty", LAUNCHES, 0);
	die();
}

static void finish(void)
{
	launch_all();
	CHECK(clFinish(cl.queue));
	die_after_waiting();
}

static void wait_for_event(void)
{
	launch_all();
	CHECK(clWaitForEvents(1, &last));
	die_after_waiting();
}

static void blocking_read(void)
{
	char byte;

	launch_all();
	CHECK(clEnqueueReadBuffer(cl.queue, make_buffer(&cl, 1), CL_TRUE, 0, 1, &byte, 0, NULL,
				  NULL));
	die_after_waiting();
}

static void poll_status(void)
{
	launch_all();
	for (cl_int status = CL_QUEUED; status != CL_COMPLETE;)
		CHECK(clGetEventInfo(last, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof(status),
				     &status, NULL));
	die_after_waiting();
}

static void other_queue(void)
{
	launch_all();

	cl_command_queue other = make_queue(&cl, 0);

	CHECK(clEnqueueMarkerWithWaitList(other, 1, &last, NULL));
	CHECK(clFinish(other));
	die_after_waiting();
}

static void post(cl_event event, cl_int status, void *semaphore)
{
	(void)event;
	(void)status;
	sem_post(semaphore);
}

static void callback(void)
{
	launch_all();
	sem_init(&called_back, 0, 0);
	CHECK(clSetEventCallback(last, CL_COMPLETE, post, &called_back));
	sem_wait(&called_back);
	die_after_waiting();
}

static void on_alarm(int signal)
{
	(void)signal;
	if (argument_is("exit"))
		exit(4); /* NOLINT(bugprone-signal-handler): programs do this */
	die();		 /* NOLINT(bugprone-signal-handler) */
}

static void query_at_exit(void)
{
	query(cl.platform, argument_is("exit") ? 1 : 0);
}

static void inside_call(void)
{
	cl = open_with_kernel(0);
	atexit(query_at_exit);
	launch_after(make_gate(&cl), cl.queue, cl.kernel, NULL);
	expect_calls("clFinish", 0);
	expect_calls("clGetPlatformInfo", argument_is("exit"));
	expect_commands("empty", 0, 1);
	signal(SIGALRM, on_alarm);
	ualarm(200000, 0);
	clFinish(cl.queue);
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{ "finish", finish },
		{ "wait-for-event", wait_for_event },
		{ "blocking-read", blocking_read },
		{ "poll-status", poll_status },
		{ "other-queue", other_queue },
		{ "callback", callback },
		{ "inside-call", inside_call },
		{ NULL, NULL },
	};

	return run_scenario(scenarios, argc, argv);
}
