/* What only --cuda-timing cupti meets: the device's own launches, resets, and other clients. */
#include "integration_tests/cuda/setup.h"

/* After that, which includes cuda.h in its own way. */
#include <cupti_activity.h>
#include <cupti_callbacks.h>
#include <dlfcn.h>

#define CUPTI(function) ((__typeof__(&(function)))dlsym(dlopen("libcupti.so", RTLD_NOW), #function))

/* More than the tracer remembers. */
#define MANY_CALLS 20000

static void device_graph(void)
{
	CUfunction work = (use_device(0), kernel("work"));
	CUstream stream = new_stream(0);
	CUgraph graph;
	CUgraphExec executable;

	CHECK(cuStreamBeginCapture_v2(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
	CHECK(cuStreamEndCapture(stream, &graph));
	CHECK(cuGraphInstantiateWithFlags(&executable, graph,
					  CUDA_GRAPH_INSTANTIATE_FLAG_DEVICE_LAUNCH));
	test_launch_graph_from_device("tail");
	for (int i = 0; i < MANY_CALLS; i++)
		launch(work, 1, NULL);
	test_launch_graph_from_device("tail");
	CHECK(cuCtxSynchronize());
	if (argument_is("too-late")) {
		expect(".run | .note_codes == [\"cupti-device-graphs\"] and (.complete | not)");
		return;
	}
	expect_time("tail", 2, KERNEL_NS(2));
	expect("commands(\"graph memset\") == 2 and traffic(\"graph memset\")[1] == 128");
	expect(".run.notes == []");
}

static void reset(void)
{
	static uint32_t never;

	use_device(0);
	test_set_latency(0);
	if (argument_is("private")) {
		test_launch_privately("work");
	} else {
		CUstream stuck = new_stream(CU_STREAM_NON_BLOCKING);

		launch(kernel("work"), 1, NULL);
		CHECK(cuStreamWaitValue32_v2(stuck, (CUdeviceptr)&never, 1, 0));
		launch(kernel("stuck"), 1, stuck);
	}
	CHECK(cuDevicePrimaryCtxReset_v2(0));
	expect_commands("work", 1, !argument_is("private"));
}

static void CUPTIAPI give_buffer(uint8_t **buffer, size_t *size, size_t *most_records)
{
	*buffer = malloc(*size = 1 << 20);
	*most_records = 0;
}

/* As PyTorch's does, it passes over a buffer that is not its own. */
/* NOLINTNEXTLINE(readability-non-const-parameter): CUPTI gives the type */
static void CUPTIAPI take_buffer(CUcontext context, uint32_t stream, uint8_t *buffer, size_t size,
				 size_t filled)
{
	(void)context;
	(void)stream;
	(void)buffer;
	(void)size;
	(void)filled;
}

static void other_client(void)
{
	CUfunction work = (use_device(0), kernel("work"));

	launch(work, 1, NULL);
	/* Then none of the tracer's buffers is out when the other client comes. */
	if (!argument_is("at-once"))
		CHECK(cuCtxSynchronize());
	if (argument_is("unsubscribes"))
		CHECK(CUPTI(cuptiUnsubscribe)(NULL));
	else
		CHECK(CUPTI(cuptiActivityRegisterCallbacks)(give_buffer, take_buffer));
	for (int i = 0; i < (argument_is("long") ? MANY_CALLS : 10); i++)
		launch(work, 1, NULL);
	CHECK(cuCtxSynchronize());
	expect(".run | (.note_codes | index(\"cupti-taken\")) != null and (.complete | not)");
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{ "device-graph", device_graph },
		{ "reset", reset },
		{ "other-client", other_client },
		{ NULL, NULL },
	};

	return run_scenario(scenarios, argc, argv);
}
