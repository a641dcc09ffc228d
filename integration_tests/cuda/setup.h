/* What the programs for the CUDA test driver share. */
#pragma once

#include <pthread.h>

#include "headers/cuda_api.h"
#include "integration_tests/drivers/cuda/controls.h"
#include "integration_tests/helpers/scenario.h"

static inline CUcontext use_device(CUdevice device)
{
	CUcontext context;

	CHECK(cuInit(0));
	CHECK(cuDevicePrimaryCtxRetain(&context, device));
	CHECK(cuCtxSetCurrent(context));
	return context;
}

static inline CUfunction kernel_in(CUmodule *module, const char *name)
{
	CUfunction function;

	CHECK(cuModuleLoadDataEx(module, "", 0, NULL, NULL));
	CHECK(cuModuleGetFunction(&function, *module, name));
	return function;
}

static inline CUfunction kernel(const char *name)
{
	CUmodule module;

	return kernel_in(&module, name);
}

static inline CUstream new_stream(unsigned flags)
{
	CUstream stream;

	CHECK(cuStreamCreate(&stream, flags));
	return stream;
}

/* It takes KERNEL_NS(blocks). */
static inline void launch(CUfunction function, unsigned blocks, CUstream stream)
{
	CHECK(cuLaunchKernel(function, blocks, 1, 1, 32, 1, 1, 0, stream, NULL, NULL));
}

static inline CUevent event_after(CUstream stream)
{
	CUevent event;

	CHECK(cuEventCreate(&event, CU_EVENT_DISABLE_TIMING));
	CHECK(cuEventRecord(event, stream));
	return event;
}

static inline void in_threads(int count, void *(*run)(void *), void *argument)
{
	pthread_t threads[8];

	for (int i = 0; i < count; i++)
		REQUIRE(!pthread_create(&threads[i], NULL, run, argument));
	for (int i = 0; i < count; i++)
		REQUIRE(!pthread_join(threads[i], NULL));
}

static inline void expect_time(const char *name, long count, unsigned long long ns)
{
	expect(".device.data[\"%s\"] | [.call, .time] == [%ld, %llu]", name, count, ns);
}

static inline bool has_cupti(void)
{
	return getenv("TEST_WITH_CUPTI");
}
