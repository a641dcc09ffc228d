/* On the test driver, whose kernels compute nothing. A copy on the device changes data instead. */
#include "integration_tests/cuda/setup.h"
#include "integration_tests/data/data.h"

static CUstream stream;
static CUmodule module;
static CUfunction function;

void data_make_kernel(void)
{
	CHECK(cuModuleGetFunction(&function, module, "add"));
}

void data_build(void)
{
	if (module)
		CHECK(cuModuleUnload(module));
	function = kernel_in(&module, "add");
}

void data_open(void)
{
	use_device(0);
	stream = new_stream(0);
	data_build();
	test_take_real_time();
}

void *data_allocate(size_t bytes)
{
	CUdeviceptr memory;

	CHECK(cuMemAlloc_v2(&memory, bytes));
	return (void *)memory;
}

void data_free(void *memory)
{
	CHECK(cuMemFree_v2((CUdeviceptr)memory));
}

void *data_allocate_pinned(size_t bytes)
{
	void *memory;

	CHECK(cuMemAllocHost_v2(&memory, bytes));
	return memory;
}

void data_upload(void *memory, const void *host, size_t bytes)
{
	CHECK(cuMemcpyHtoDAsync_v2((CUdeviceptr)memory, host, bytes, stream));
}

void data_download(void *host, void *memory, size_t bytes)
{
	CHECK(cuMemcpyAsync((CUdeviceptr)host, (CUdeviceptr)memory, bytes, stream));
}

void data_use(void *memory)
{
	(void)memory;
	launch(function, 1, stream);
}

void data_change(void *memory)
{
	static size_t turn;

	CHECK(cuMemcpyDtoDAsync_v2((CUdeviceptr)memory, (CUdeviceptr)memory + 4 * ++turn, 4,
				   stream));
}

void data_wait(void)
{
	CHECK(cuStreamSynchronize(stream));
}

/* The devices' peaks come at different times, and what goes with a context was never freed. */
static void memory(void)
{
	CUarray array;

	data_allocate(1000);
	data_allocate_pinned(5000);
	REQUIRE(cuMemFree_v2((CUdeviceptr)&array));
	CHECK(cuDevicePrimaryCtxReset_v2(0));
	use_device(1);
	CHECK(cuArray3DCreate_v2(&array, &(CUDA_ARRAY3D_DESCRIPTOR){ .Width = 10,
								     .Height = 5,
								     .Format = CU_AD_FORMAT_FLOAT,
								     .NumChannels = 2 }));
	data_free(data_allocate(300));
	expect("memory == [1000, 3, 1400, 2]");
	expect("[.memory.devices[] | [.\"Device pointer\", .peak]] == [[0, 1000], [1, 700]]");
}

/* A mapping keeps memory whose handle is released. What a capture allocates is the graph's. */
static void pools_and_mappings(void)
{
	const CUmemAllocationProp on_device = { .location = { CU_MEM_LOCATION_TYPE_DEVICE, 0 } };
	const CUdeviceptr reserved = 1ull << 50;
	CUmemGenericAllocationHandle handle;
	CUdeviceptr pooled;
	CUgraph graph;

	for (size_t i = 0; i < 2; i++) {
		CHECK(cuMemCreate(&handle, 4096, &on_device, 0));
		CHECK(cuMemMap(reserved + i * 4096, 4096, 0, handle, 0));
		CHECK(cuMemRelease(handle));
	}
	CHECK(cuMemAllocAsync(&pooled, 100, stream));
	CHECK(cuMemUnmap(reserved, 8192));
	CHECK(cuMemFreeAsync(pooled, stream));
	CHECK(cuStreamBeginCapture_v2(stream, CU_STREAM_CAPTURE_MODE_RELAXED));
	CHECK(cuMemAllocAsync(&pooled, 100000, stream));
	CHECK(cuStreamEndCapture(stream, &graph));
	expect("memory == [8292, 3, 0, 0]");
}

static void bad_arguments(void)
{
	CUdeviceptr device = (CUdeviceptr)data_allocate(4096);

	printf("%d", cuMemcpyHtoD_v2(device, NULL, 64));
	printf(" %d", cuMemcpyHtoD_v2(device, (void *)8, 1ull << 41));
	printf(" %d\n", cuMemcpy2D_v2(NULL));
}

const struct scenario own_scenarios[] = {
	{ "memory", memory },
	{ "pools-and-mappings", pools_and_mappings },
	{ "bad-arguments", bad_arguments },
	{ 0 },
};
