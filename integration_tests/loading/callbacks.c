/* Calls from the places where a tracer is half alive, or already inside a call. */
#include <pthread.h>
#include <semaphore.h>

#include "integration_tests/helpers/scenario.h"
#include "integration_tests/opencl/setup.h"

#define CHAIN 200

static struct opencl cl;
static sem_t done;
static bool leaving_launches;

static void built(cl_program program, void *data)
{
	(void)program;
	query(cl.platform, 1);
	sem_post(data);
}

static void destroyed(cl_mem buffer, void *data)
{
	(void)buffer;
	query(cl.platform, 10);
	sem_post(data);
}

static void completed(cl_event event, cl_int status, void *data)
{
	CHECK(status);
	device_ns(event);
	query(cl.platform, 100);
	sem_post(data);
}

static void runtime_callbacks(void)
{
	const char *source = "kernel void empty(void) {}";
	cl_event event;

	cl = open_with_kernel(CL_QUEUE_PROFILING_ENABLE);

	cl_program program = clCreateProgramWithSource(cl.context, 1, &source, NULL, NULL);
	cl_mem buffer = make_buffer(&cl, 8);

	CHECK(clBuildProgram(program, 0, NULL, "", built, &done));
	CHECK(clSetMemObjectDestructorCallback(buffer, destroyed, &done));
	CHECK(clReleaseMemObject(buffer));
	launch(cl.queue, cl.kernel, &event);
	CHECK(clFinish(cl.queue));
	CHECK(clSetEventCallback(event, CL_COMPLETE, completed, &done));
	for (int i = 0; i < 3; i++)
		sem_wait(&done);
	expect_calls("clGetPlatformInfo", 111);
	expect_commands("empty", 1, 0);
}

static void read_times_of(cl_event event, cl_int status, void *earlier)
{
	(void)event;
	(void)status;
	device_ns(earlier);
	sem_post(&done);
}

/* PoCL submits each command, and calls back, while it holds the lock of the event before. */
static void gated_chain(void)
{
	cl = open_with_kernel(CL_QUEUE_PROFILING_ENABLE);

	cl_event gate = make_gate(&cl);
	cl_event earlier;
	cl_event event;

	launch_after(gate, cl.queue, cl.kernel, &earlier);
	for (int i = 0; i < CHAIN; i++, earlier = event) {
		launch(cl.queue, cl.kernel, &event);
		CHECK(clSetEventCallback(event, CL_SUBMITTED, read_times_of, earlier));
	}
	CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
	for (int i = 0; i < CHAIN; i++)
		sem_wait(&done);
	expect_calls("clGetEventProfilingInfo", 2L * CHAIN);
	expect_commands("empty", CHAIN + 1, 0);
}

static pthread_mutex_t application_lock = PTHREAD_MUTEX_INITIALIZER;

static void take_application_lock(cl_event event, cl_int status, void *data)
{
	(void)event;
	(void)status;
	sem_post(data);
	pthread_mutex_lock(&application_lock);
	pthread_mutex_unlock(&application_lock);
}

/* Meanwhile PoCL keeps the first launch's event locked, so polling that would never return. */
static void blocked_callback(void)
{
	cl = open_with_kernel(0);

	cl_command_queue unrelated = make_queue(&cl, 0);
	cl_event gate = make_gate(&cl);
	cl_event event;

	launch_after(gate, cl.queue, cl.kernel, NULL);
	launch(cl.queue, cl.kernel, &event);
	CHECK(clSetEventCallback(event, CL_SUBMITTED, take_application_lock, &done));
	pthread_mutex_lock(&application_lock);
	CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
	sem_wait(&done);
	for (int i = 0; i < 300; i++)
		launch(unrelated, cl.kernel, NULL);
	CHECK(clReleaseCommandQueue(make_queue(&cl, 0)));
	pthread_mutex_unlock(&application_lock);
	CHECK(clFinish(unrelated));
	CHECK(clFinish(cl.queue));
	expect_commands("empty", 302, 0);
}

static void next_step(cl_event finished, cl_int status, void *steps_left)
{
	cl_event event;

	CHECK(status);
	if (finished)
		CHECK(clReleaseEvent(finished));
	if ((*(int *)steps_left)-- == 0) {
		sem_post(&done);
		return;
	}
	launch(cl.queue, cl.kernel, NULL);
	launch(cl.queue, cl.kernel, &event);
	CHECK(clSetEventCallback(event, CL_COMPLETE, next_step, steps_left));
}

/* No call outside a callback ever waits, and there is no drain at the end. */
static void pipeline(void)
{
	int steps = CHAIN;

	cl = open_with_kernel(0);
	next_step(NULL, CL_COMPLETE, &steps);
	sem_wait(&done);
	expect_commands("empty", 2L * CHAIN, 0);
	_exit(0);
}

static void launch_without_waiting(void)
{
	if (leaving_launches)
		launch(cl.queue, cl.kernel, NULL);
}

__attribute__((destructor)) static void in_destructor(void)
{
	launch_without_waiting();
}

static void leaving(void)
{
	atexit(launch_without_waiting);
	cl = open_with_kernel(0);
	leaving_launches = true;
	launch_without_waiting();
	atexit(launch_without_waiting);
	expect_calls("clEnqueueNDRangeKernel", 4);
	expect_commands("empty", 4, 0);
}

static void query_at_thread_end(void *platform)
{
	query(platform, 1);
}

static void *set_destructor(void *platform)
{
	pthread_key_t key;

	query(platform, 1);
	pthread_key_create(&key, query_at_thread_end);
	pthread_setspecific(key, platform);
	return NULL;
}

static void thread_destructor(void)
{
	pthread_t thread;

	REQUIRE(!pthread_create(&thread, NULL, set_destructor, first_platform()));
	pthread_join(thread, NULL);
	expect("[.host.\"1\"[].data.clGetPlatformInfo.call] | sort == [null, 2]");
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{ "runtime", runtime_callbacks },
		{ "gated-chain", gated_chain },
		{ "leaving", leaving },
		{ "blocked", blocked_callback },
		{ "pipeline", pipeline },
		{ "thread-destructor", thread_destructor },
		{ NULL, NULL },
	};

	sem_init(&done, 0, 0);
	return run_scenario(scenarios, argc, argv);
}
