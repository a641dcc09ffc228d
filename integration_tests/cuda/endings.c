/* The ends of contexts and of processes. */
#include <signal.h>
#include <sys/wait.h>

#include "integration_tests/cuda/setup.h"

static void contexts_end(void)
{
	CUcontext context;

	for (int round = 0; round < 3; round++) {
		use_device(0);
		launch(kernel("before_reset"), 1, NULL);
		CHECK(cuDevicePrimaryCtxReset_v2(0));
		test_skip_time(1000000);

		use_device(1);
		use_device(1);
		launch(kernel("before_release"), 2, NULL);
		CHECK(cuDevicePrimaryCtxRelease_v2(1));
		EXPECT(cuStreamQuery(NULL), CUDA_ERROR_NOT_READY);
		launch(kernel("before_release"), 2, NULL);
		CHECK(cuDevicePrimaryCtxRelease_v2(1));

		test_skip_time(1000000);
		CHECK(cuCtxCreate_v2(&context, 0, round % 2));
		launch(kernel("before_destroy"), 3, new_stream(0));
		CHECK(cuCtxDestroy_v2(context));
		test_skip_time(1000000);
	}
	REQUIRE(test_counts().waits == 0);
	expect_time("before_reset", 3, KERNEL_NS(3));
	expect_time("before_release", 6, KERNEL_NS(12));
	expect_time("before_destroy", 3, KERNEL_NS(9));
	expect("[.run.devices[].busy_time] | sort == [9000, 15000]");
}

static void reset_with_stuck_work(void)
{
	static uint32_t never;
	CUfunction work = (use_device(0), kernel("work"));

	CHECK(cuStreamWaitValue32_v2(NULL, (CUdeviceptr)&never, 1, CU_STREAM_WAIT_VALUE_GEQ));
	launch(work, 1, NULL);
	CHECK(cuDevicePrimaryCtxReset_v2(0));
	use_device(0);
	launch(work, 2, NULL);
	expect_time("work", 1, KERNEL_NS(2));
	expect(".run.untimed_commands == 1");
}

static void probe_beside_own_context(void)
{
	static uint32_t signal;
	CUcontext own;
	CUcontext primary;

	CHECK(cuInit(0));
	CHECK(cuCtxCreate_v2(&own, 0, 0));
	CHECK(cuStreamWaitValue32_v2(NULL, (CUdeviceptr)&signal, 1, CU_STREAM_WAIT_VALUE_GEQ));
	launch(kernel("work"), 1, NULL);
	CHECK(cuDevicePrimaryCtxRetain(&primary, 0));
	CHECK(cuDevicePrimaryCtxRelease_v2(0));
	__atomic_store_n(&signal, 1, __ATOMIC_RELEASE);
	expect_commands("work", 1, 0);
}

static void *cycle_contexts(void *work)
{
	for (int i = 0; i < 200; i++) {
		CUcontext context;

		CHECK(cuCtxCreate_v2(&context, 0, 0));
		launch(work, 1, NULL);
		CHECK(cuStreamSynchronize(NULL));
		launch(work, 1, NULL);
		CHECK(cuCtxDestroy_v2(context));
	}
	return NULL;
}

/* Each thread's waits read the events of contexts that the others are destroying. */
static void contexts_end_among_threads(void)
{
	CHECK(cuInit(0));
	test_set_latency(0);
	in_threads(4, cycle_contexts, kernel("work"));
	expect_commands("work", 1600, 0);
}

static void *cycle_primary(void *work)
{
	for (int i = 0; i < 300; i++) {
		use_device(0);
		CHECK(cuLaunchKernel_ptsz(work, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL));
		CHECK(cuStreamSynchronize_ptsz(NULL));
		CHECK(cuCtxSetCurrent(NULL));
		CHECK(cuDevicePrimaryCtxRelease_v2(0));
	}
	return NULL;
}

static void primary_ends_among_threads(void)
{
	CHECK(cuInit(0));
	in_threads(4, cycle_primary, kernel("work"));
	expect_commands("work", 1200, 0);
}

static void fault(void)
{
	CUfunction work = (use_device(0), kernel("work"));

	launch(work, 1, NULL);
	CHECK(cuCtxSynchronize());
	launch(work, 1, NULL);
	test_fault();
	EXPECT(cuCtxSynchronize(), CUDA_ERROR_ILLEGAL_ADDRESS);
	expect_commands("work", 1, 1);
}

static void wait_and_die(void)
{
	static char host[8];
	CUfunction work = (use_device(0), kernel("work"));
	CUstream stream = new_stream(0);
	CUdeviceptr device;

	CHECK(cuMemAlloc_v2(&device, sizeof(host)));
	for (int i = 0; i < 10; i++)
		launch(work, 1, stream);

	CUevent event = event_after(stream);

	if (argument_is("context"))
		CHECK(cuCtxSynchronize());
	if (argument_is("stream"))
		CHECK(cuStreamSynchronize(stream));
	if (argument_is("event"))
		CHECK(cuEventSynchronize(event));
	while (argument_is("event-query") && cuEventQuery(event))
		;
	while (argument_is("stream-query") && cuStreamQuery(stream))
		;
	if (argument_is("copy")) {
		CHECK(cuStreamWaitEvent(NULL, event, 0));
		CHECK(cuMemcpyDtoH_v2(host, device, sizeof(host)));
	}
	expect_commands("work", 10, 0);
	raise(SIGKILL);
}

static void die_in_a_call(void)
{
	static uint32_t never;

	use_device(0);
	CHECK(cuStreamWaitValue32_v2(NULL, (CUdeviceptr)&never, 1, CU_STREAM_WAIT_VALUE_GEQ));
	expect(".run.notes | any(test(\"was in cuCtxSynchronize\"))");
	ualarm(100000, 0);
	cuCtxSynchronize();
}

static void launch_once_more(void)
{
	launch(kernel("late"), 1, NULL);
}

static void after_the_driver(void)
{
	EXPECT(cuDevicePrimaryCtxRelease_v2(0), CUDA_ERROR_DEINITIALIZED);
}

static void exit_handlers(void)
{
	atexit(after_the_driver);
	use_device(0);
	atexit(launch_once_more);
	launch_once_more();
	expect_commands("late", 2, 0);
	expect_calls("cuDevicePrimaryCtxRelease_v2", 1);
}

static void forking(void)
{
	int status;
	CUfunction work = (use_device(0), kernel("work"));

	launch(work, 1, NULL);

	pid_t child = fork();

	if (!child) {
		EXPECT(cuLaunchKernel(work, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL),
		       CUDA_ERROR_NOT_INITIALIZED);
		EXPECT(cuDevicePrimaryCtxRelease_v2(0), CUDA_ERROR_NOT_INITIALIZED);
		exit(0);
	}
	REQUIRE(waitpid(child, &status, 0) == child && status == 0);
	launch(work, 1, NULL);
	expect("calls_of(%d; \"cuLaunchKernel\") == 2 and calls_of(%d; \"Total\") == 2", getpid(),
	       child);
	expect("[.device[].data.work.call] == [2] and .run.untimed_commands == 0");
}

static void *launch_and_end(void *context)
{
	static CUfunction work;

	CHECK(cuCtxSetCurrent(context));
	work = work ? work : kernel("work");
	CHECK(cuLaunchKernel_ptsz(work, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL));
	return NULL;
}

static void short_threads(void)
{
	CUcontext context = use_device(0);
	pthread_attr_t attributes;
	pthread_t thread;

	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, (size_t)sysconf(_SC_THREAD_STACK_MIN));
	for (int i = 0; i < 3000; i++) {
		REQUIRE(!pthread_create(&thread, &attributes, launch_and_end, context));
		REQUIRE(!pthread_join(thread, NULL));
	}
	expect_time("work", 3000, KERNEL_NS(3000));
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{ "contexts-end", contexts_end },
		{ "reset-with-stuck-work", reset_with_stuck_work },
		{ "contexts-end-among-threads", contexts_end_among_threads },
		{ "primary-ends-among-threads", primary_ends_among_threads },
		{ "probe-beside-own-context", probe_beside_own_context },
		{ "fault", fault },
		{ "wait-and-die", wait_and_die },
		{ "die-in-a-call", die_in_a_call },
		{ "exit-handlers", exit_handlers },
		{ "fork", forking },
		{ "short-threads", short_threads },
		{ NULL, NULL },
	};

	return run_scenario(scenarios, argc, argv);
}
