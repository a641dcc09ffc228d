/* Names from NVTX: PyTorch's numbered ranges, and those of threads and of CUDA's streams. */
#include "integration_tests/cuda/setup.h"

#include <nvtx3/nvToolsExtCuda.h>
#include <unistd.h>

static void range(const char *name)
{
	nvtxRangePushA(name);
	nvtxRangePop();
}

static void numbered(void)
{
	CUfunction work = (use_device(0), kernel("work"));
	long count = strtol(scenario_argument, NULL, 10);
	char name[64];

	for (long i = 0; i < count; i++) {
		snprintf(name, sizeof(name), "aten::mul_, seq = %ld, op_id = %ld", i / 2, i);
		nvtxRangePushA(name);
		if (i < 3)
			launch(work, 100, NULL);
		nvtxRangePop();
	}
	range("aten::to, op_id = 7");
	range("aten::to, seq = 1");
	range("aten::to, seq = 1, op_id = 8, sizes = [[2, 3], []], input_op_ids = [(7,0), (0,-1)]");
	nvtxRangeEnd(nvtxRangeStartA("started, op_id = 9"));
	range("step, seq = 1 of 2");
	range("layer, 3");
	expect(".ranges.data | map_values(.call) == {\"aten::mul_\": %ld, \"aten::to\": 3, started: 1, \"step, seq = 1 of 2\": 1, \"layer, 3\": 1, Total: %ld}",
	       count, count + 6);
}

static void name_resource(int type, uintptr_t identifier, const char *name)
{
	nvtxResourceAttributes_t resource = { .version = NVTX_VERSION,
					      .size = NVTX_RESOURCE_ATTRIB_STRUCT_SIZE,
					      .identifierType = type,
					      .identifier.ullValue = identifier,
					      .messageType = NVTX_MESSAGE_TYPE_ASCII,
					      .message.ascii = name };

	nvtxDomainResourceDestroy(nvtxDomainResourceCreate(NULL, &resource));
}

static void *name_self(void *name)
{
	if (name)
		name_resource(NVTX_RESOURCE_TYPE_GENERIC_THREAD_POSIX, pthread_self(), name);
	else
		nvtxNameOsThreadW((uint32_t)gettid(), L"a name of over fifteen letters, é");
	/* The system's name does not replace it. */
	pthread_setname_np(pthread_self(), "system");
	CHECK(cuInit(0));
	return NULL;
}

static void threads_and_streams(void)
{
	CUfunction work = (use_device(0), kernel("work"));
	CUstream late = new_stream(0);
	CUstream by_resource = new_stream(0);

	nvtxNameOsThreadA((uint32_t)getpid(), "main");
	in_threads(1, name_self, NULL);
	in_threads(1, name_self, "resource");

	launch(work, 1, late);
	nvtxNameCuStreamA(late, "first");
	nvtxNameCuStreamW(late, L"named late");
	name_resource(NVTX_RESOURCE_TYPE_CUDA_STREAM, (uintptr_t)by_resource, "resource");
	launch(work, 2, by_resource);
	nvtxNameCuStreamA(NULL, "default");
	launch(work, 3, NULL);
	nvtxNameCuStreamA(CU_STREAM_PER_THREAD, "own");
	launch(work, 4, CU_STREAM_PER_THREAD);
	CHECK(cuCtxSynchronize());
	CHECK(cuStreamDestroy_v2(late));
	test_revive_stream(late);
	launch(work, 5, late);
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{ "numbered", numbered },
		{ "threads-and-streams", threads_and_streams },
		{ NULL, NULL },
	};

	return run_scenario(scenarios, argc, argv);
}
