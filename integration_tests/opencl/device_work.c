/* Patterns of device work that tracers miscount or disturb. */
#include <pthread.h>

#include "integration_tests/helpers/scenario.h"
#include "integration_tests/opencl/setup.h"
#include "utils/format/clock.h"

#define THREADS 4

static void many(void)
{
	struct opencl cl = open_with_kernel(0);

	for (int i = 0; i < 100001; i++)
		launch(cl.queue, cl.kernel, NULL);
	CHECK(clFinish(cl.queue));
	expect_calls("clEnqueueNDRangeKernel", 100001);
	expect_commands("empty", 100001, 0);
}

static void no_wait(void)
{
	struct opencl cl = open_with_kernel(0);

	/* The first launch compiles, which may take longer than the tracer waits at exit. */
	launch(cl.queue, cl.kernel, NULL);
	CHECK(clFinish(cl.queue));
	for (int i = 0; i < 50; i++)
		launch(cl.queue, cl.kernel, NULL);
	CHECK(clFlush(cl.queue));
	expect_commands("empty", 51, 0);
}

static void never_starts(void)
{
	struct opencl cl = open_with_kernel(0);

	launch(cl.queue, cl.kernel, NULL);
	CHECK(clFinish(cl.queue));
	launch_after(make_gate(&cl), cl.queue, cl.kernel, NULL);
	launch(cl.queue, cl.kernel, NULL);
	expect_commands("empty", 1, 2);
}

static void one_event_variable(void)
{
	struct opencl cl = open_with_kernel(0);
	cl_event event;

	for (int i = 0; i < 1000; i++) {
		launch(cl.queue, cl.kernel, &event);
		CHECK(clReleaseEvent(event));
	}
	CHECK(clFinish(cl.queue));
	expect_commands("empty", 1000, 0);
}

/* A tracer that waits anywhere before the signal hangs here. */
static void host_signal(void)
{
	struct opencl cl = open_with_kernel(0);
	cl_command_queue other = make_queue(&cl, 0);
	cl_event gate = make_gate(&cl);
	cl_event last;

	launch_after(gate, cl.queue, cl.kernel, NULL);
	for (int i = 0; i < 1000; i++)
		launch(cl.queue, cl.kernel, NULL);
	launch(cl.queue, cl.kernel, &last);
	launch(other, cl.kernel, NULL);
	CHECK(clFinish(other));
	CHECK(clReleaseCommandQueue(cl.queue));
	CHECK(clReleaseKernel(cl.kernel));
	CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
	CHECK(clWaitForEvents(1, &last));
	expect_commands("empty", 1003, 0);
}

/* What the program waited for is behind many commands that cannot start, and it dies at once. */
static void out_of_order(void)
{
	struct opencl cl = open_with_kernel(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
	cl_event gate = make_gate(&cl);
	cl_event free_to_run;

	for (int i = 0; i < 200; i++)
		launch_after(gate, cl.queue, cl.kernel, NULL);
	launch(cl.queue, cl.kernel, &free_to_run);
	for (int i = 1; i < 50; i++)
		launch_after(free_to_run, cl.queue, cl.kernel, &free_to_run);
	CHECK(clWaitForEvents(1, &free_to_run));
	expect_commands("empty", 50, 200);
	expect(".run.complete == false");
	_exit(0);
}

static void *launch_and_wait(void *shared)
{
	const struct opencl *cl = shared;

	for (int i = 1; i <= 2000; i++) {
		launch(cl->queue, cl->kernel, NULL);
		if (i % 10 == 0)
			CHECK(clFinish(cl->queue));
	}
	return NULL;
}

static void shared_queue(void)
{
	struct opencl cl = open_with_kernel(0);
	pthread_t threads[THREADS];

	for (int i = 0; i < THREADS; i++)
		REQUIRE(!pthread_create(&threads[i], NULL, launch_and_wait, &cl));
	for (int i = 0; i < THREADS; i++)
		pthread_join(threads[i], NULL);
	expect_commands("empty", THREADS * 2000L, 0);
	_exit(0);
}

/* As when a program tunes its kernels, each on a queue of its own. */
static void little_used_queues(void)
{
	struct opencl cl = open_with_kernel(0);

	for (int i = 0; i < 1000; i++)
		launch(cl.queue, cl.kernel, NULL);
	CHECK(clFinish(cl.queue));
	for (int i = 0; i < 11; i++) {
		cl_command_queue queue = make_queue(&cl, 0);

		launch(queue, cl.kernel, NULL);
		CHECK(clFinish(queue));
	}
}

static void subdevices(void)
{
	const cl_device_partition_property equally[] = { CL_DEVICE_PARTITION_EQUALLY, 1, 0 };
	struct opencl cl = open_on(first_platform(), 0);
	cl_device_id parts[1024];
	cl_uint count;
	cl_int status;

	CHECK(clCreateSubDevices(cl.device, equally, 1024, parts, &count));
	expect("[.device[] | [.\"Device pointer\", .\"Subdevice pointer\"]] == [[%zu, %zu]]",
	       (size_t)cl.device, (size_t)parts[0]);
	cl.device = parts[0];
	cl.context = clCreateContext(NULL, 1, parts, NULL, NULL, &status);
	CHECK(status);
	cl.queue = make_queue(&cl, 0);
	launch(cl.queue, make_kernel(&cl, "kernel void empty(void) {}", "empty"), NULL);
	CHECK(clFinish(cl.queue));
}

static void *open_gate_later(void *gate)
{
	usleep(300000);
	CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
	return NULL;
}

/* The program's own clock is around the tracer's, so it may only be a little ahead. */
static void slow_call(void)
{
	struct opencl cl = open_on(first_platform(), 0);
	cl_event gate = make_gate(&cl);
	pthread_t thread;

	REQUIRE(!pthread_create(&thread, NULL, open_gate_later, gate));

	uint64_t start = clock_monotonic_ns();

	CHECK(clWaitForEvents(1, &gate));
	expect(".host.\"1\".data.clWaitForEvents.time / %llu | . > 0.8 and . < 1.001",
	       (unsigned long long)(clock_monotonic_ns() - start));
	pthread_join(thread, NULL);
}

static void shapes(void)
{
	struct opencl cl = open_with_kernel(0);
	const size_t global[] = { 8, 4 };
	const size_t local[] = { 2, 2 };

	CHECK(clEnqueueNDRangeKernel(cl.queue, cl.kernel, 2, NULL, global, local, 0, NULL, NULL));
	CHECK(clEnqueueNDRangeKernel(cl.queue, cl.kernel, 2, NULL, global, local, 0, NULL, NULL));
	CHECK(clEnqueueNDRangeKernel(cl.queue, cl.kernel, 1, NULL, global, NULL, 0, NULL, NULL));
	CHECK(clFinish(cl.queue));
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{ "many", many },
		{ "no-wait", no_wait },
		{ "never-starts", never_starts },
		{ "one-event-variable", one_event_variable },
		{ "host-signal", host_signal },
		{ "out-of-order", out_of_order },
		{ "shared-queue", shared_queue },
		{ "little-used-queues", little_used_queues },
		{ "subdevices", subdevices },
		{ "shapes", shapes },
		{ "slow-call", slow_call },
		{ NULL, NULL },
	};

	return run_scenario(scenarios, argc, argv);
}
