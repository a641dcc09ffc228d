/*
 * cuGetProcAddress. TEST_CUDA_LOOK_UPS names a file that logs each. A name that is not in the table
 * gets a function that is "not supported", and with TEST_CUDA_ONLY_REFUSE every name does.
 */
#include "integration_tests/drivers/cuda/driver.h"

static CUresult not_supported(void)
{
	return CUDA_ERROR_NOT_SUPPORTED;
}

/* As with a real driver, an answer need not be the exported function. */
static CUresult count_devices(int *count)
{
	return cuDeviceGetCount(count);
}

/* Its arguments fill the registers and reach the stack. */
static double future_function(long a, long b, long c, long d, long e, long f, long g, long h,
			      double x)
{
	return (double)(a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h) + x;
}

__attribute__((visibility("default"))) CUresult cuFutureExport(void)
{
	return CUDA_ERROR_UNKNOWN;
}

/* Each name's newest revision comes first. */
static const struct {
	const char *name;
	int since;
	void *legacy;
	void *per_thread;
} revisions[] = {
	{ "cuGetProcAddress", 12000, cuGetProcAddress_v2, NULL },
	{ "cuGetProcAddress", 11030, cuGetProcAddress, NULL },
	{ "cuInit", 2000, cuInit, NULL },
	{ "cuDriverGetVersion", 2020, cuDriverGetVersion, NULL },
	{ "cuGetErrorString", 6000, cuGetErrorString, NULL },
	{ "cuDeviceGetCount", 2000, count_devices, NULL },
	{ "cuDevicePrimaryCtxRetain", 7000, cuDevicePrimaryCtxRetain, NULL },
	{ "cuCtxSetCurrent", 4000, cuCtxSetCurrent, NULL },
	{ "cuModuleLoadDataEx", 2010, cuModuleLoadDataEx, NULL },
	{ "cuModuleGetFunction", 2000, cuModuleGetFunction, NULL },
	{ "cuMemAlloc", 3020, cuMemAlloc_v2, NULL },
	{ "cuMemAllocHost", 3020, cuMemAllocHost_v2, NULL },
	{ "cuMemAllocHost", 2000, cuMemAllocHost, NULL },
	{ "cuLaunchKernel", 7000, cuLaunchKernel, cuLaunchKernel_ptsz },
	{ "cuLaunchKernel", 4000, cuLaunchKernel, NULL },
	{ "cuStreamSynchronize", 7000, cuStreamSynchronize, cuStreamSynchronize_ptsz },
	{ "cuStreamSynchronize", 2000, cuStreamSynchronize, NULL },
	{ "cuLaunchHostFunc", FUTURE_VERSION, future_function, NULL },
	{ "cuLaunchHostFunc", 10000, cuLaunchHostFunc, NULL },
	{ "cuFutureFunction", FUTURE_VERSION, future_function, NULL },
};

static void log_look_up(const char *symbol, int version, cuuint64_t flags)
{
	const char *path = getenv("TEST_CUDA_LOOK_UPS");
	FILE *log = path && symbol[0] ? fopen(path, "a") : NULL;

	if (log) {
		fprintf(log, "%s %d %d\n", symbol, version, (int)flags);
		fclose(log);
	}
}

static void *answer(const char *symbol, int version, bool per_thread,
		    CUdriverProcAddressQueryResult *status)
{
	*status = CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
	if (getenv("TEST_CUDA_ONLY_REFUSE"))
		return not_supported;
	for (size_t i = 0; i < sizeof(revisions) / sizeof(*revisions); i++) {
		if (strcmp(revisions[i].name, symbol) != 0)
			continue;
		if (revisions[i].since <= version)
			return per_thread && revisions[i].per_thread ? revisions[i].per_thread
								     : revisions[i].legacy;
		*status = CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT;
	}
	return *status == CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND && !strncmp(symbol, "cu", 2)
		       ? not_supported
		       : NULL;
}

CUresult cuGetProcAddress_v2(const char *symbol, void **pfn, int cudaVersion, cuuint64_t flags,
			     CUdriverProcAddressQueryResult *symbolStatus)
{
	CUdriverProcAddressQueryResult status;

	if (!symbol || !pfn || cudaVersion > FUTURE_VERSION)
		return CUDA_ERROR_INVALID_VALUE;
	log_look_up(symbol, cudaVersion, flags);
	*pfn = answer(symbol, cudaVersion, flags & CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM,
		      &status);
	if (symbolStatus)
		*symbolStatus = *pfn ? CU_GET_PROC_ADDRESS_SUCCESS : status;
	return CUDA_SUCCESS;
}

CUresult cuGetProcAddress(const char *symbol, void **pfn, int cudaVersion, cuuint64_t flags)
{
	TRY(cuGetProcAddress_v2(symbol, pfn, cudaVersion, flags, NULL));
	return *pfn ? CUDA_SUCCESS : CUDA_ERROR_NOT_FOUND;
}
