/* Streams, threads, captures and the device's clock. */
#include "headers/thapi.h"
#include "integration_tests/cuda/setup.h"

static CUcontext context;
static CUfunction work;

static void start(void)
{
	context = use_device(0);
	work = kernel("work");
}

static void many(void)
{
	start();
	for (int i = 0; i < 100001; i++)
		launch(work, 1, NULL);
	REQUIRE(test_counts().events_created < 3000);
	REQUIRE(test_counts().waits == 0);
	expect_time("work", 100001, KERNEL_NS(100001));
	expect(".run.devices[0].busy_time == %llu", KERNEL_NS(100001));
}

static void queued(void)
{
	start();
	launch(kernel("ahead"), 400000, NULL);
	launch(work, 1, NULL);
	/* The test driver takes no real time, and a command cannot start after it was read. */
	usleep(450000);
	CHECK(cuCtxSynchronize());
	expect(".device.data | (.work.queued - .ahead.queued) / .ahead.time | . > 0.5 and . < 1.01");
}

static void *launch_on_own_stream(void *unused)
{
	CHECK(cuCtxSetCurrent(context));
	for (int i = 0; i < 2000; i++) {
		CHECK(cuLaunchKernel_ptsz(work, 3, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL));
		if (i % 100 == 0)
			CHECK(cuStreamSynchronize_ptsz(NULL));
	}
	return unused;
}

/* Events on the legacy stream would measure nothing. */
static void per_thread(void)
{
	start();
	in_threads(4, launch_on_own_stream, NULL);
	CHECK(cuCtxSetCurrent(NULL));
	expect(".device.data.work | [.call, .min, .max] == [8000, 3000, 3000]");
	expect(".run.untimed_commands == 0");
}

/* A stream's events must be of its own context, whichever is current. */
static void other_context(void)
{
	CUcontext current;
	CUstream stream = (start(), new_stream(0));
	CUcontext second = use_device(1);

	launch(work, 2, stream);
	launch(work, 5, NULL);
	CHECK(cuStreamSynchronize(stream));
	CHECK(cuCtxPopCurrent_v2(&current));
	REQUIRE(current == second);
	EXPECT(cuCtxPopCurrent_v2(&current), CUDA_ERROR_INVALID_CONTEXT);
	expect("[.run.devices[] | [.name, .busy_time]] | sort == [[\"Test GPU 0\", 2000], [\"Test GPU 1\", 5000]]");
}

/* A float of milliseconds has steps of 250 us after an hour, and 8 ms after a day. */
static void overlap(void)
{
	CUstream first = (start(), new_stream(0));
	CUstream second = new_stream(0);

	for (int hour = 0; hour < 30; hour++) {
		launch(work, 10, first);
		launch(work, 10, first);
		launch(work, 15, second);
		CHECK(cuCtxSynchronize());
		test_skip_time(3600000000000);
	}
	expect_time("work", 90, KERNEL_NS(30 * 35));
	expect(".run.devices[0].busy_time == %llu", KERNEL_NS(30 * 20));
}

static void host_signal(void)
{
	static uint32_t signal;
	CUstream held = (start(), new_stream(CU_STREAM_NON_BLOCKING));
	CUstream free_stream = new_stream(CU_STREAM_NON_BLOCKING);

	CHECK(cuStreamWaitValue32_v2(held, (CUdeviceptr)&signal, 1, CU_STREAM_WAIT_VALUE_GEQ));
	for (int i = 0; i < 600; i++)
		launch(work, 1, held);
	launch(work, 1, free_stream);
	CHECK(cuStreamSynchronize(free_stream));
	REQUIRE(test_counts().waits == 1);
	if (argument_is("never")) {
		/* CUPTI's record of the free launch shares a buffer,
		 * and comes with the last flush. */
		expect_commands("work", 1, 600);
		return;
	}
	__atomic_store_n(&signal, 1, __ATOMIC_RELEASE);
	CHECK(cuStreamSynchronize(held));
	expect_commands("work", 601, 0);
}

static void *work_beside_capture(void *stream)
{
	CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_GLOBAL;

	CHECK(cuCtxSetCurrent(context));
	for (int i = 0; i < 2000; i++)
		launch(work, 1, stream);
	CHECK(cuThreadExchangeStreamCaptureMode(&mode));
	EXPECT(mode, CU_STREAM_CAPTURE_MODE_GLOBAL);
	return NULL;
}

static void graph(void)
{
	static char host[100];
	CUstream origin = (start(), new_stream(0));
	CUstream joined = new_stream(CU_STREAM_NON_BLOCKING);
	CUstream beside = new_stream(CU_STREAM_NON_BLOCKING);
	CUdeviceptr device;
	CUgraph captured;
	CUgraphExec executable;
	size_t nodes;

	CHECK(cuMemAlloc_v2(&device, sizeof(host)));
	launch(work, 1, origin);
	CHECK(cuStreamBeginCapture_v2(origin, CU_STREAM_CAPTURE_MODE_GLOBAL));
	launch(kernel("head"), 2, origin);
	CHECK(cuStreamWaitEvent(joined, event_after(origin), 0));
	launch(kernel("side"), 3, joined);
	CHECK(cuMemcpyHtoDAsync_v2(device, host, sizeof(host), joined));
	CHECK(cuStreamWaitEvent(origin, event_after(joined), 0));
	in_threads(1, work_beside_capture, beside);
	work_beside_capture(beside);
	CHECK(cuStreamEndCapture(origin, &captured));
	CHECK(cuGraphGetNodes(captured, NULL, &nodes));
	EXPECT(nodes, 3);
	CHECK(cuGraphInstantiateWithFlags(&executable, captured, 0));
	for (int i = 0; i < 100; i++)
		CHECK(cuGraphLaunch(executable, origin));
	CHECK(cuCtxSynchronize());
	expect_time("work", 4001, KERNEL_NS(4001));
	expect_calls("cuLaunchKernel", 4003);
	expect_commands("Total", has_cupti() ? 4301 : 4101, 0);
	if (!has_cupti()) {
		expect_time("cuGraphLaunch", 100, 100 * (KERNEL_NS(5) + TRANSFER_NS(100)));
		expect(".traffic == null");
		return;
	}
	expect_time("head", 100, KERNEL_NS(200));
	expect_time("side", 100, KERNEL_NS(300));
	expect_time("graph memcpy", 100, 100 * TRANSFER_NS(100));
	expect("traffic(\"Total\") == [100, 10000, {other: 0, h2d: 10000, d2h: 0, d2d: 0}]");
}

/* The program's own mistake gets the same errors as untraced. */
static void legacy_beside_capture(void)
{
	CUstream origin = (start(), new_stream(0));
	CUgraph captured;

	CHECK(cuStreamBeginCapture_v2(origin, CU_STREAM_CAPTURE_MODE_GLOBAL));
	EXPECT(cuLaunchKernel(work, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL),
	       CUDA_ERROR_STREAM_CAPTURE_IMPLICIT);
	EXPECT(cuLaunchKernel(work, 1, 1, 1, 1, 1, 1, 0, origin, NULL, NULL),
	       CUDA_ERROR_STREAM_CAPTURE_INVALIDATED);
	EXPECT(cuStreamEndCapture(origin, &captured), CUDA_ERROR_STREAM_CAPTURE_INVALIDATED);
	REQUIRE(test_counts().events_recorded == 0);
	expect_commands("Total", 0, 0);
}

/* The program's events, reused, measure what they do untraced. */
static void own_events(void)
{
	CUevent before;
	CUevent after;
	float milliseconds;

	start();
	CHECK(cuEventCreate(&before, CU_EVENT_DEFAULT));
	CHECK(cuEventCreate(&after, CU_EVENT_DEFAULT));
	for (unsigned i = 1; i <= 100; i++) {
		CHECK(cuEventRecord(before, NULL));
		launch(work, 1000 * i, NULL);
		CHECK(cuEventRecord(after, NULL));
		CHECK(cuEventSynchronize(after));
		CHECK(cuEventElapsedTime(&milliseconds, before, after));
		EXPECT(milliseconds, i);
	}
	expect_time("work", 100, KERNEL_NS(5050000));
	expect_calls("cuEventRecord", 200);
	expect_calls("cuEventElapsedTime", 100);
	expect_calls("cuStreamIsCapturing", 0);
}

static void *launch_on_shared_stream(void *unused)
{
	CHECK(cuCtxSetCurrent(context));
	for (int i = 0; i < 5000; i++)
		launch(work, 3, NULL);
	return unused;
}

static void shared_stream(void)
{
	start();
	in_threads(4, launch_on_shared_stream, NULL);
	/* A thread that is off the processor for long in the
	 * middle of a launch costs it its time. */
	expect(".device.data.work.call + .run.untimed_commands == 20000");
	expect(".device.data.work | .call > 19900 and .min == 3000 and .time < .call * 3003");
}

static void *copy_and_block(void *unused)
{
	static char host[64];
	CUdeviceptr device;

	CHECK(cuCtxSetCurrent(context));
	CHECK(cuMemAlloc_v2(&device, sizeof(host)));
	CHECK(cuMemcpyDtoH_v2(host, device, sizeof(host)));
	return unused;
}

/* The copy's second event comes only when its call returns. */
static void beside_blocking_copy(void)
{
	static uint32_t signal;
	CUstream other = (start(), new_stream(argument_is("apart") ? CU_STREAM_NON_BLOCKING : 0));
	pthread_t thread;
	CUgraph captured;

	CHECK(cuStreamWaitValue32_v2(NULL, (CUdeviceptr)&signal, 1, CU_STREAM_WAIT_VALUE_GEQ));
	REQUIRE(!pthread_create(&thread, NULL, copy_and_block, NULL));
	while (!test_counts().pauses)
		usleep(100);
	if (argument_is("capture"))
		CHECK(cuStreamBeginCapture_v2(other, CU_STREAM_CAPTURE_MODE_THREAD_LOCAL));
	launch(work, 50000, other);
	__atomic_store_n(&signal, 1, __ATOMIC_RELEASE);
	REQUIRE(!pthread_join(thread, NULL));
	if (argument_is("capture"))
		CHECK(cuStreamEndCapture(other, &captured));

	bool is_timed = has_cupti() || argument_is("apart");

	expect_commands("cuMemcpyDtoH_v2", is_timed, !is_timed);
}

static void *launch_on_second_device(void *unused)
{
	use_device(1);
	launch(work, 1, NULL);
	return unused;
}

static void polls(void)
{
	CUevent finished = (start(), event_after(new_stream(0)));

	test_set_latency(100000000);
	in_threads(1, launch_on_second_device, NULL);
	CHECK(cuCtxSynchronize());
	/* Another thread's device is left alone. */
	EXPECT(test_counts().elapsed_queries, 0);
	launch(work, 1, NULL);
	for (int i = 0; i < 1000; i++)
		CHECK(cuEventQuery(finished));
	EXPECT(test_counts().elapsed_queries, 1);
	expect_commands("work", 2, 0);
}

static void region(void)
{
	start();
	launch(work, 1, NULL);
	CHECK(cuProfilerStart());
	CHECK(cuProfilerStart());
	launch(work, 10, NULL);
	CHECK(cuProfilerStop());
	launch(work, 100, NULL);
	CHECK(cuCtxSynchronize());
	if (argument_is("paused")) {
		expect_time("work", 1, KERNEL_NS(10));
		expect("calls(\"Total\") == 3 and .run.toggle == {start: 1, stop: 2}");
	} else {
		expect_time("work", 3, KERNEL_NS(111));
	}
}

static void private_launch(void)
{
	start();
	launch(work, 1, NULL);
	test_launch_privately("hidden");
	CHECK(cuCtxSynchronize());
	expect_commands("hidden", has_cupti(), 0);
}

static void without_timing(void)
{
	static char host[64];
	CUdeviceptr device;

	start();
	CHECK(cuMemAlloc_v2(&device, sizeof(host)));
	CHECK(cuMemcpyHtoD_v2(device, host, sizeof(host)));
	launch(work, 1, NULL);
	REQUIRE(test_counts().events_created == 0);
	expect("traffic(\"Total\")[1] == 64");
	expect_commands("Total", 0, argument_is("untimed") ? 2 : 0);
}

static void mark_in_callback(void *count)
{
	++*(int *)count;
	thapi_mark("called back");
}

/* CUDA allows a callback no call of its own. */
static void host_functions(void)
{
	CUstream stream = (start(), new_stream(0));
	int count = 0;

	for (int i = 0; i < 10; i++) {
		launch(work, 1, stream);
		CHECK(cuLaunchHostFunc(stream, mark_in_callback, &count));
	}
	CHECK(cuStreamSynchronize(stream));
	EXPECT(count, 10);
	expect(".marks.data.Total.call == 10 and calls(\"cuLaunchHostFunc\") == 10");
	expect_commands("work", 10, 0);
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{ "many", many },
		{ "queued", queued },
		{ "per-thread", per_thread },
		{ "other-context", other_context },
		{ "overlap", overlap },
		{ "host-signal", host_signal },
		{ "graph", graph },
		{ "legacy-beside-capture", legacy_beside_capture },
		{ "own-events", own_events },
		{ "shared-stream", shared_stream },
		{ "beside-blocking-copy", beside_blocking_copy },
		{ "polls", polls },
		{ "host-functions", host_functions },
		{ "region", region },
		{ "private-launch", private_launch },
		{ "without-timing", without_timing },
		{ NULL, NULL },
	};

	return run_scenario(scenarios, argc, argv);
}
