/* A library for ctypes. Each launch is of a kernel with the name given, and so has its own row. */
#include "integration_tests/python/launcher.h"

#include <pthread.h>
#include <sched.h>
#include <stdbool.h>
#include <unistd.h>

#include "integration_tests/opencl/setup.h"
#include "integration_tests/stacks/support.h"

/* Weak, since not every program that links this has Python. */
__attribute__((weak)) void *PyThreadState_Swap(void *state);
__attribute__((weak)) void *Py_NewInterpreter(void);
__attribute__((weak)) void Py_EndInterpreter(void *state);
__attribute__((weak)) int PyRun_SimpleString(const char *text);

static struct opencl cl;
static cl_program program;

void start(void)
{
	cl = open_on(first_platform(), 0);
	program = make_program(&cl, "");
}

OWN_FRAME void launch_times(const char *name, long count)
{
	cl_kernel kernel = kernel_of(program, name);

	while (count--) {
		launch(cl.queue, kernel, NULL);
		CHECK(clFinish(cl.queue));
	}
}

OWN_FRAME void launch_as(const char *name)
{
	launch_times(name, 1);
	STAY();
}

OWN_FRAME void call_back(void (*function)(void))
{
	function();
	STAY();
}

static void *in_native_thread(void *name)
{
	launch_as(name);
	return NULL;
}

void launch_in_native_thread(char *name)
{
	pthread_t thread;

	REQUIRE(!pthread_create(&thread, NULL, in_native_thread, name));
	pthread_join(thread, NULL);
}

static void *call_back_and_launch(void *function)
{
	call_back(function);
	launch_as("after_callback");
	return NULL;
}

void call_back_in_native_thread(void (*function)(void))
{
	pthread_t thread;

	REQUIRE(!pthread_create(&thread, NULL, call_back_and_launch, function));
	pthread_join(thread, NULL);
}

/* With the GIL. */
int run_in_subinterpreter(const char *text)
{
	void *outer = PyThreadState_Swap(NULL);

	PyThreadState_Swap(outer);

	void *inner = Py_NewInterpreter();
	int status = PyRun_SimpleString(text);

	Py_EndInterpreter(inner);
	PyThreadState_Swap(outer);
	return status;
}

/* Threads that stay in one call from Python while the interpreter is finalised. */

static _Atomic long rounds[8];
static _Atomic int threads_started;
static _Atomic bool must_stop;
static _Atomic int threads_stopped;

static void wait_for_more_rounds(void)
{
	for (int i = 0; i < threads_started; i++)
		for (long before = rounds[i]; rounds[i] < before + 3;)
			sched_yield();
}

static void stop_threads(void)
{
	wait_for_more_rounds();
	must_stop = true;
	while (threads_stopped < threads_started)
		sched_yield();
	launch_as("after_finalisation");
}

void wait_until_exit(void)
{
	cl_command_queue queue = make_queue(&cl, 0);
	int number = threads_started++;

	for (; !must_stop; rounds[number]++)
		CHECK(clFinish(queue));
	threads_stopped++;
	pause();
}

void await_threads(int count)
{
	while (threads_started < count)
		sched_yield();
	wait_for_more_rounds();
	atexit(stop_threads);
}
