#include "integration_tests/cuda/setup.h"
#include "integration_tests/work/work.h"

static CUstream stream;
static CUfunction kernels[WORK_KERNELS];
static char host[WORK_BUFFER_SIZE];

static CUdeviceptr buffer(int which)
{
	static CUdeviceptr buffers[2];

	if (!buffers[which])
		buffers[which] = (CUdeviceptr)work_allocate(WORK_BUFFER_SIZE);
	return buffers[which];
}

static void print_events(void)
{
	printf("events recorded: %ld\n", test_counts().events_recorded);
}

void work_open(void)
{
	const char *const names[] = { WORK_KERNEL_NAMES };

	use_device(0);
	stream = new_stream(0);
	for (int i = 0; i < WORK_KERNELS; i++)
		kernels[i] = kernel(names[i]);
	atexit(print_events);
}

void work_launch(enum work_kernel which)
{
	launch(kernels[which], 1 + which, stream);
}

void work_launch_shaped(unsigned number)
{
	CHECK(cuLaunchKernel(kernels[PLAIN], 1, 1 + number / 1000, 1 + number % 1000, 32, 1, 1, 0,
			     stream, NULL, NULL));
}

void work_to_device(size_t bytes)
{
	CHECK(cuMemcpyHtoDAsync_v2(buffer(0), host, bytes, stream));
}

void work_to_host(size_t bytes)
{
	CHECK(cuMemcpy2DAsync_v2(&(CUDA_MEMCPY2D){ .srcMemoryType = CU_MEMORYTYPE_DEVICE,
						   .srcDevice = buffer(0),
						   .dstMemoryType = CU_MEMORYTYPE_HOST,
						   .dstHost = host,
						   .WidthInBytes = bytes,
						   .Height = 1 },
				 stream));
}

void work_on_device(size_t bytes)
{
	CHECK(cuMemcpyAsync(buffer(1), buffer(0), bytes, stream));
}

void work_fill(size_t bytes)
{
	CHECK(cuMemsetD32Async(buffer(0), 0, bytes / 4, stream));
}

void work_wait(void)
{
	CHECK(cuStreamSynchronize(stream));
}

void *work_allocate(size_t bytes)
{
	CUdeviceptr memory;

	CHECK(cuMemAlloc_v2(&memory, bytes));
	return (void *)memory;
}

void work_free(void *memory)
{
	CHECK(cuMemFree_v2((CUdeviceptr)memory));
}

void work_fail(void)
{
	CUdevice absent;

	REQUIRE(cuDeviceGet(&absent, 1000) == CUDA_ERROR_INVALID_DEVICE);
}

void work_keep_queues_busy(int count)
{
	test_set_latency(100000000000);
	while (count--)
		launch(kernels[PLAIN], 1, new_stream(CU_STREAM_NON_BLOCKING));
}
