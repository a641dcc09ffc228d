/* Each kind of command, with its name, shape, bytes, direction and time. */
#include "integration_tests/cuda/setup.h"

static void launch_functions(void)
{
	use_device(0);

	CUstream stream = new_stream(0);
	CUlaunchConfig *config = calloc(1, sizeof(*config));

	*config = (CUlaunchConfig){ 3, 2, 1, 8, 4, 2, .hStream = stream };
	CHECK(cuLaunchKernel(kernel("_Z5saxpyifPfS_"), 2, 3, 4, 5, 6, 7, 0, NULL, NULL, NULL));
	CHECK(cuLaunchKernelEx(config, kernel("configured"), NULL, NULL));
	CHECK(cuLaunchCooperativeKernel_ptsz(kernel("together"), 4, 1, 1, 1, 1, 1, 0, NULL, NULL));
	CHECK(cuLaunch(kernel("old")));
	CHECK(cuLaunchGrid(kernel("old"), 1, 1));
	CHECK(cuLaunchGridAsync(kernel("old"), 1, 1, stream));
	free(config);
	use_device(1);

	CUDA_LAUNCH_PARAMS both[] = { { kernel("first"), 5, 1, 1, 1, 1, 1, .hStream = stream },
				      { kernel("second"), 6, 1, 1, 1, 1, 1,
					.hStream = new_stream(0) } };

	CHECK(cuLaunchCooperativeKernelMultiDevice(both, 2, 0));
	expect_time("saxpy(int, float, float*, float*)[{2,3,4}, {5,6,7}]", 1, KERNEL_NS(2));
	expect_time("configured[{3,2,1}, {8,4,2}]", 1, KERNEL_NS(3));
	expect_time("together[{4,1,1}, {1,1,1}]", 1, KERNEL_NS(4));
	expect_time(has_cupti() ? "old[{1,1,1}, {1,1,1}]" : "old[{1,1,1}, {0,0,0}]", 3,
		    KERNEL_NS(3));
	expect_time("first[{5,1,1}, {1,1,1}]", 1, KERNEL_NS(5));
	expect_time("second[{6,1,1}, {1,1,1}]", 1, KERNEL_NS(6));
	expect_commands("Total", 8, 0);
	expect("[.run.devices[].name] | sort == [\"Test GPU 0\", \"Test GPU 1\"]");
}

static void names(void)
{
	CUmodule module;
	CUlibrary library;
	CUkernel from_library;
	CUfunction derived;

	use_device(0);

	CUfunction first = kernel_in(&module, "unloaded");

	launch(first, 1, NULL);
	CHECK(cuModuleUnload(module));
	REQUIRE(kernel("successor") == first);
	launch(first, 2, NULL);
	CHECK(cuLibraryLoadData(&library, "", NULL, NULL, 0, NULL, NULL, 0));
	CHECK(cuLibraryGetKernel(&from_library, library, "in_library"));
	launch((CUfunction)from_library, 3, NULL);
	CHECK(cuKernelGetFunction(&derived, from_library));
	launch(derived, 4, NULL);
	expect_time("unloaded", 1, KERNEL_NS(1));
	expect_time("successor", 1, KERNEL_NS(2));
	/* Its loading is the launch call's time, and not the kernel's. */
	expect_time("in_library", 2, KERNEL_NS(7));
	expect(".host.\"1\".data.cuLaunchKernel.max >= %llu", LOADING_NS * 99 / 100);
}

#define SIZE 65536
#define COPY(direction, bytes, function, ...) \
	(CHECK(function(__VA_ARGS__)), expect_transfer(#function, direction, bytes))

static void expect_transfer(const char *function, const char *direction, size_t bytes)
{
	expect_time(function, 1, TRANSFER_NS(bytes));
	expect("traffic(\"%s\") == [1, %zu, {other: 0, h2d: 0, d2h: 0, d2d: 0} + {%s: %zu}]",
	       function, bytes, direction, bytes);
}

static struct {
	CUcontext context;
	CUstream stream;
	CUdeviceptr device, managed, pinned, pageable;
	CUarray array;
} at;

static void allocate(void)
{
	static char pageable[SIZE];

	at.context = use_device(0);
	at.stream = new_stream(0);
	at.pageable = (CUdeviceptr)pageable;
	CHECK(cuMemAlloc_v2(&at.device, SIZE));
	CHECK(cuMemAllocManaged(&at.managed, SIZE, CU_MEM_ATTACH_GLOBAL));
	CHECK(cuMemAllocHost_v2((void **)&at.pinned, SIZE));
	CHECK(cuArray3DCreate_v2(&at.array,
				 &(CUDA_ARRAY3D_DESCRIPTOR){ 8, 8, 8, CU_AD_FORMAT_FLOAT, 2, 0 }));
}

static void copies(void)
{
	allocate();

	void *host = (void *)at.pageable;
	CUDA_MEMCPY2D plane = { .srcMemoryType = CU_MEMORYTYPE_HOST,
				.dstMemoryType = CU_MEMORYTYPE_ARRAY,
				.WidthInBytes = 10,
				.Height = 3 };
	CUDA_MEMCPY2D unified = { .srcMemoryType = CU_MEMORYTYPE_UNIFIED,
				  .srcDevice = at.device + 5,
				  .dstMemoryType = CU_MEMORYTYPE_UNIFIED,
				  .dstDevice = at.pinned,
				  .WidthInBytes = 7,
				  .Height = 5 };
	CUDA_MEMCPY3D block = { .srcMemoryType = CU_MEMORYTYPE_DEVICE,
				.dstMemoryType = CU_MEMORYTYPE_HOST,
				.WidthInBytes = 4,
				.Height = 5,
				.Depth = 6 };
	CUDA_MEMCPY3D_PEER peer = { .srcMemoryType = CU_MEMORYTYPE_DEVICE,
				    .dstMemoryType = CU_MEMORYTYPE_DEVICE,
				    .WidthInBytes = 2,
				    .Height = 3,
				    .Depth = 7 };

	COPY("h2d", 100, cuMemcpyHtoD_v2, at.device, host, 100);
	COPY("d2h", 101, cuMemcpyDtoH_v2_ptds, host, at.device, 101);
	COPY("h2d", 102, cuMemcpyHtoDAsync_v2, at.device, host, 102, at.stream);
	COPY("d2h", 103, cuMemcpyDtoHAsync_v2_ptsz, host, at.device, 103, NULL);
	COPY("d2d", 104, cuMemcpyDtoDAsync_v2, at.device, at.managed, 104, at.stream);
	COPY("d2d", 105, cuMemcpyPeerAsync, at.device, at.context, at.managed, at.context, 105,
	     at.stream);
	COPY("d2h", 106, cuMemcpyAtoH_v2, host, at.array, 0, 106);
	COPY("d2d", 107, cuMemcpyDtoA_v2, at.array, 0, at.device, 107);
	COPY("h2d", 108, cuMemcpy, at.device + 9, at.pageable, 108);
	COPY("other", 109, cuMemcpy_ptds, at.pinned, at.pageable, 109);
	COPY("d2h", 110, cuMemcpyAsync, at.pinned, at.managed, 110, at.stream);
	COPY("d2d", 111, cuMemcpyAsync_ptsz, at.managed, at.device, 111, at.stream);
	COPY("h2d", 30, cuMemcpy2D_v2, &plane);
	COPY("d2h", 35, cuMemcpy2DAsync_v2, &unified, at.stream);
	COPY("d2h", 120, cuMemcpy3DAsync_v2, &block, at.stream);
	COPY("d2d", 42, cuMemcpy3DPeer, &peer);
	COPY("other", 9, cuMemsetD8_v2, at.device, 0, 9);
	COPY("other", 40, cuMemsetD32Async, at.device, 0, 10, at.stream);
	COPY("other", 66, cuMemsetD2D16Async, at.device, 64, 0, 11, 3, at.stream);
	COPY("d2h", 4096, cuMemPrefetchAsync, at.managed, 4096, CU_DEVICE_CPU, at.stream);
	expect_commands("Total", 20, 0);
}

static void batches(void)
{
#if CUDA_VERSION >= 12080
	allocate();

	CUdeviceptr to[] = { at.device, at.pinned, at.device };
	CUdeviceptr from[] = { at.pageable, at.device, at.managed };
	CUmemcpy3DOperand host = { CU_MEMCPY_OPERAND_TYPE_POINTER, .op.ptr.ptr = at.pinned };
	CUmemcpy3DOperand device = { CU_MEMCPY_OPERAND_TYPE_POINTER, .op.ptr.ptr = at.device };
	CUmemcpy3DOperand array = { CU_MEMCPY_OPERAND_TYPE_ARRAY, .op.array.array = at.array };
	CUDA_MEMCPY3D_BATCH_OP blocks[] = { { .src = device, .dst = host, .extent = { 2, 3, 4 } },
					    { .src = host, .dst = array, .extent = { 5, 1, 2 } } };

	CHECK(cuMemcpyBatchAsync(to, from, (size_t[]){ 10, 20, 40 }, 3, NULL, NULL, 0, NULL,
				 at.stream));
	CHECK(cuMemcpy3DBatchAsync(2, blocks, NULL, 0, at.stream));
	expect("traffic(\"cuMemcpyBatchAsync\") == [3, 70, {other: 0, h2d: 10, d2h: 20, d2d: 40}]");
	expect("traffic(\"cuMemcpy3DBatchAsync\") == [2, 104, {other: 0, h2d: 80, d2h: 24, d2d: 0}]");
	expect_time("cuMemcpyBatchAsync", has_cupti() ? 3 : 1, 3 * TRANSFER_NS(0) + 70);
	expect_time("cuMemcpy3DBatchAsync", has_cupti() ? 2 : 1, 2 * TRANSFER_NS(0) + 104);
#endif
}

/* The driver's own errors, each of which counts as a failed call and as nothing else. */
static void bad_arguments(void)
{
	CUfunction function = (CHECK(cuInit(0)), kernel("good"));

	EXPECT(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL),
	       CUDA_ERROR_INVALID_CONTEXT);
	allocate();

	CUstream stale = new_stream(0);

	CHECK(cuStreamDestroy_v2(stale));
	EXPECT(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, stale, NULL, NULL),
	       CUDA_ERROR_INVALID_HANDLE);
	EXPECT(cuLaunchKernel(NULL, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL),
	       CUDA_ERROR_INVALID_HANDLE);
	for (int i = 0; i < 1000; i++)
		EXPECT(cuLaunchKernel(function, 0, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL),
		       CUDA_ERROR_INVALID_VALUE);
	EXPECT(cuLaunchKernelEx(NULL, function, NULL, NULL), CUDA_ERROR_INVALID_VALUE);
	EXPECT(cuLaunchKernelEx((void *)8, NULL, NULL, NULL), CUDA_ERROR_INVALID_VALUE);
	EXPECT(cuLaunchCooperativeKernelMultiDevice(NULL, 2, 0), CUDA_ERROR_INVALID_VALUE);
	EXPECT(cuLaunchCooperativeKernelMultiDevice((void *)8, 1000, 0), CUDA_ERROR_INVALID_VALUE);
	EXPECT(cuMemcpy2D_v2(NULL), CUDA_ERROR_INVALID_VALUE);
	EXPECT(cuMemcpy(at.device, at.pinned, SIZE_MAX), CUDA_ERROR_INVALID_VALUE);
	EXPECT(cuGraphLaunch(NULL, NULL), CUDA_ERROR_INVALID_VALUE);
	EXPECT(cuGraphGetNodes(NULL, (void *)8, NULL), CUDA_ERROR_INVALID_VALUE);
	EXPECT(cuCtxDestroy_v2(NULL), CUDA_ERROR_INVALID_CONTEXT);
	EXPECT(cuDevicePrimaryCtxRelease_v2(1), CUDA_ERROR_INVALID_CONTEXT);
	EXPECT(cuGetProcAddress_v2(NULL, NULL, 0, 0, NULL), CUDA_ERROR_INVALID_VALUE);
	launch(function, 1, NULL);
	EXPECT(cuStreamQuery(NULL), CUDA_ERROR_NOT_READY);
	REQUIRE(test_counts().events_created <= 2);
	expect(".host.\"1\".data | .Total.error == 1014 and .cuStreamQuery.error == null");
	expect(".traffic == null");
	expect_commands("Total", 1, 0);
}

static void listing(void)
{
	char name[64];
	CUgraph graph;
	CUgraphNode nodes[8];
	size_t count = 8;
	CUstream stream = (use_device(1), new_stream(0));
	CUlaunchConfig config = { 1, 2, 3, 4, 5, 6, .hStream = stream };

	CHECK(cuDeviceGetName(name, sizeof(name), 1));
	CHECK(cuDeviceGetUuid_v2(&(CUuuid){ 0 }, 1));
	CHECK(cuStreamBeginCapture_v2(stream, CU_STREAM_CAPTURE_MODE_THREAD_LOCAL));
	CHECK(cuLaunchKernelEx(&config, kernel("k"), NULL, NULL));
	launch(kernel("k"), 1, stream);
	CHECK(cuStreamEndCapture(stream, &graph));
	CHECK(cuGraphGetNodes(graph, nodes, &count));
	EXPECT(cuInit(1), CUDA_ERROR_INVALID_VALUE);
	puts("line cuDeviceGetName_exit: result: CUDA_SUCCESS, name_val: \"Test GPU 1\"");
	printf("line cuStreamBeginCapture_v2_entry: hStream: %p, mode: CU_STREAM_CAPTURE_MODE_THREAD_LOCAL\n",
	       (void *)stream);
	printf("line config_val: {gridDimX: 1, gridDimY: 2, gridDimZ: 3, blockDimX: 4, blockDimY: 5, blockDimZ: 6, sharedMemBytes: 0, hStream: %p,\n",
	       (void *)stream);
	puts("line cuGraphGetNodes_exit: result: CUDA_SUCCESS, nodes_vals: [0x100, 0x101], numNodes_val: 2");
	puts("line uuid_val: {bytes: <414900596169717981899199a1a9b1b9>}");
	puts("line result: CUDA_ERROR_INVALID_VALUE");
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{ "launch-functions", launch_functions },
		{ "names", names },
		{ "copies", copies },
		{ "batches", batches },
		{ "bad-arguments", bad_arguments },
		{ "listing", listing },
		{ NULL, NULL },
	};

	return run_scenario(scenarios, argc, argv);
}
