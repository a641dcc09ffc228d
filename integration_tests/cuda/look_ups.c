/* A program that is not linked with the driver,
 * and finds its functions as the CUDA runtime does. */
#include <dlfcn.h>

#include "integration_tests/cuda/setup.h"

#define PER_THREAD CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM
#define AS(function, pointer) ((__typeof__(&(function)))(pointer))

static void *library;
static PFN_cuGetProcAddress_v12000 get_address;

static void *by_version(const char *name, int version, cuuint64_t flags)
{
	void *function = &function;

	CHECK(get_address(name, &function, version, flags, NULL));
	return function;
}

static void open_driver(void)
{
	library = dlopen(scenario_argument[0] ? scenario_argument : "libcuda.so.1", RTLD_NOW);
	REQUIRE(library);
	get_address = AS(cuGetProcAddress_v2, dlsym(library, "cuGetProcAddress_v2"));
	get_address = AS(cuGetProcAddress_v2, by_version("cuGetProcAddress", 12000, 0));
}

#define CALL(function, ...) CHECK(AS(function, by_version(#function, 12000, 0))(__VA_ARGS__))

static void launch_both_ways(void)
{
	CUcontext context;
	CUmodule module;
	CUfunction work;

	CALL(cuInit, 0);
	CALL(cuDevicePrimaryCtxRetain, &context, 0);
	CALL(cuCtxSetCurrent, context);
	CALL(cuModuleLoadDataEx, &module, "", 0, NULL, NULL);
	CALL(cuModuleGetFunction, &work, module, "work");
	CALL(cuLaunchKernel, work, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL);
	CHECK(AS(cuLaunchKernel, by_version("cuLaunchKernel", 12000, PER_THREAD))(
		work, 2, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL));
	CHECK(AS(cuLaunchKernel, by_version("cuLaunchKernel", 6000, PER_THREAD))(
		work, 4, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL));
	CHECK(AS(cuLaunchKernel, dlsym(library, "cuLaunchKernel"))(work, 8, 1, 1, 1, 1, 1, 0, NULL,
								   NULL, NULL));
}

static void opened(void)
{
	REQUIRE(!dlsym(RTLD_DEFAULT, "cuInit"));
	for (int i = 0; i < 2; i++) {
		open_driver();
		launch_both_ways();
		REQUIRE(!dlsym(library, "cuTensorMapEncodeTiled") &&
			!dlsym(library, "cudnnCreate"));
		REQUIRE(!by_version("", 12000, 0) && !by_version("cuLaunchHostFunc", 9000, 0));
		REQUIRE(!dlclose(library));
	}
	expect_calls("cuLaunchKernel", 6);
	expect_calls("cuLaunchKernel_ptsz", 2);
	expect_time("work", 8, KERNEL_NS(30));
	expect(".run.notes == []");
}

static void newer_driver(void)
{
	typedef double future(long, long, long, long, long, long, long, long, double);
	int count;

	open_driver();
	CALL(cuInit, 0);
	CHECK(AS(cuDeviceGetCount, by_version("cuDeviceGetCount", FUTURE_VERSION, 0))(&count));
	by_version("cuGLGetDevices", 12000, 0);
	for (int i = 0; i < 600; i++)
		EXPECT(((future *)by_version("cuFutureFunction", FUTURE_VERSION, 0))(1, 2, 3, 4, 5,
										     6, 7, 8, 9),
		       213);
	EXPECT(((future *)by_version("cuLaunchHostFunc", FUTURE_VERSION, 0))(8, 7, 6, 5, 4, 3, 2, 1,
									     0),
	       120);
	EXPECT(AS(cuProfilerStart, dlsym(library, "cuFutureExport"))(), CUDA_ERROR_UNKNOWN);
	expect("calls(\"cuDeviceGetCount\") == 1 and calls(\"cuLaunchHostFunc\") == 0");
	expect(".run.notes | length == 1 and (.[0] | endswith(\": cuFutureFunction (600 calls), cuLaunchHostFunc (1 call), cuFutureExport (1 call).\"))");
}

/* Looks up each "name version flags" of its input, and calls the answer with zeros. */
static void replay(void)
{
	typedef CUresult any(long, long, long, long, long, long, long, long, long, long, long, long,
			     long, long, long, long);
	char line[256];

	open_driver();
	setenv("TEST_CUDA_ONLY_REFUSE", "1", 1);
	while (fgets(line, sizeof(line), stdin)) {
		char *rest = line;
		const char *name = strsep(&rest, " ");
		int version = (int)strtol(rest, &rest, 10);
		any *answer = (any *)by_version(name, version, strtoul(rest, NULL, 10));

		EXPECT(answer(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0),
		       CUDA_ERROR_NOT_SUPPORTED);
	}
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{ "opened", opened },
		{ "newer-driver", newer_driver },
		{ "replay", replay },
		{ NULL, NULL },
	};

	return run_scenario(scenarios, argc, argv);
}
