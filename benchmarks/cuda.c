/* For the CUDA test driver. */
#include "benchmarks/api.h"
#include "integration_tests/cuda/setup.h"

static CUfunction kernels[2];
static CUstream stream;
static CUevent events[MAX_BATCH][2];

void api_prepare_calls(void)
{
	CHECK(cuInit(0));
}

void api_make_cheapest_calls(long count)
{
	int version;

	for (long i = 0; i < count; i++)
		cuDriverGetVersion(&version);
}

void api_prepare_launches(bool timed)
{
	use_device(0);
	test_set_latency(0);
	kernels[0] = kernel("even");
	kernels[1] = kernel("odd");
	stream = new_stream(0);
	for (long i = 0; timed && i < 2L * MAX_BATCH; i++)
		CHECK(cuEventCreate(&events[i / 2][i % 2], CU_EVENT_DEFAULT));
}

/* Two kernels take turns, so that no cache of the last one flatters the figure. */
void api_launch_and_wait(long batch, bool timed)
{
	static unsigned launches;
	float milliseconds;

	for (long i = 0; i < batch; i++) {
		if (timed)
			CHECK(cuEventRecord(events[i][0], stream));
		launch(kernels[launches++ % 2], 1, stream);
		if (timed)
			CHECK(cuEventRecord(events[i][1], stream));
	}
	CHECK(cuStreamSynchronize(stream));
	for (long i = 0; timed && i < batch; i++)
		CHECK(cuEventElapsedTime(&milliseconds, events[i][0], events[i][1]));
}
