/* Modules and libraries have whatever kernel is asked for. An unloaded one's handles are reused. */
#include <unistd.h>

#include "integration_tests/drivers/cuda/driver.h"

#define MAX_KERNELS 64

struct CUfunc_st {
	const void *owner; /* NULL while the handle is free */
	const char *name;
	bool is_library_kernel;
	CUfunction loaded; /* a library's kernel is loaded when it is first needed */
};

static struct CUfunc_st kernels[MAX_KERNELS];

static CUresult load(void *handle)
{
	static uintptr_t owners;

	ENTER();
	driver_take_time(SLOW_CALL_NS);
	*(uintptr_t *)handle = owners += 16;
	return CUDA_SUCCESS;
}

static CUresult unload(const void *owner)
{
	ENTER();
	for (unsigned i = 0; i < MAX_KERNELS; i++)
		if (kernels[i].owner == owner)
			kernels[i].owner = NULL;
	return CUDA_SUCCESS;
}

static CUresult find(void *handle, const void *owner, const char *name, bool is_library_kernel)
{
	ENTER();
	for (unsigned i = 0; i < MAX_KERNELS; i++)
		if (!kernels[i].owner) {
			kernels[i] =
				(struct CUfunc_st){ owner, strdup(name), is_library_kernel, NULL };
			*(CUfunction *)handle = &kernels[i];
			return CUDA_SUCCESS;
		}
	return CUDA_ERROR_OUT_OF_MEMORY;
}

CUresult cuModuleLoadDataEx(CUmodule *module, const void *image, unsigned numOptions,
			    CUjit_option *options, void **optionValues)
{
	return load(module);
}

CUresult cuLibraryLoadData(CUlibrary *library, const void *code, CUjit_option *jitOptions,
			   void **jitOptionsValues, unsigned numJitOptions,
			   CUlibraryOption *libraryOptions, void **libraryOptionValues,
			   unsigned numLibraryOptions)
{
	return load(library);
}

CUresult cuModuleUnload(CUmodule hmod)
{
	return unload(hmod);
}

CUresult cuLibraryUnload(CUlibrary library)
{
	return unload(library);
}

CUresult cuModuleGetFunction(CUfunction *hfunc, CUmodule hmod, const char *name)
{
	driver_take_time(SLOW_CALL_NS);
	return find(hfunc, hmod, name, false);
}

CUresult cuLibraryGetKernel(CUkernel *pKernel, CUlibrary library, const char *name)
{
	return find(pKernel, library, name, true);
}

CUresult cuKernelGetFunction(CUfunction *pFunc, CUkernel kernel)
{
	ENTER();

	CUfunction own = (CUfunction)kernel;

	if (!own->owner || !own->is_library_kernel)
		return CUDA_ERROR_INVALID_HANDLE;
	if (!own->loaded) {
		TRY(find(&own->loaded, own->owner, own->name, false));
		usleep(LOADING_NS / 1000);
	}
	*pFunc = own->loaded;
	return CUDA_SUCCESS;
}

CUresult cuModuleGetGlobal_v2(CUdeviceptr *dptr, size_t *bytes, CUmodule hmod, const char *name)
{
	return CUDA_ERROR_NOT_FOUND;
}

CUresult cuFuncGetAttribute(int *pi, CUfunction_attribute attrib, CUfunction hfunc)
{
	ENTER();
	*pi = 1024;
	return CUDA_SUCCESS;
}

/* A build with OLD_DRIVER lacks what came with CUDA 12.3. */
#if CUDA_VERSION >= 12030 && !defined(OLD_DRIVER)
static CUresult name_of(const char **name, const struct CUfunc_st *kernel, bool is_library_kernel)
{
	ENTER();
	if (!kernel->owner || kernel->is_library_kernel != is_library_kernel)
		return CUDA_ERROR_INVALID_HANDLE;
	*name = kernel->name;
	return CUDA_SUCCESS;
}

CUresult cuFuncGetName(const char **name, CUfunction hfunc)
{
	return name_of(name, hfunc, false);
}

CUresult cuKernelGetName(const char **name, CUkernel hfunc)
{
	return name_of(name, (CUfunction)hfunc, true);
}
#endif

static CUresult launch(CUfunction function, struct test_work work, CUstream stream, bool per_thread)
{
	if (!function || !function->owner)
		return CUDA_ERROR_INVALID_HANDLE;
	if (!work.grid[0] || work.block[0] > 1024)
		return CUDA_ERROR_INVALID_VALUE;
	if (function->is_library_kernel && !function->loaded) {
		TRY(stream_find(&stream, per_thread));
		TRY(find(&function->loaded, function->owner, function->name, false));
		usleep(LOADING_NS / 1000);
		stream->time = stream_time(stream) + LOADING_NS;
	}
	work.kernel = function->name;
	return stream_submit(stream, per_thread, work);
}

#define SHAPE(of)                                                               \
	((struct test_work){ .grid = { of gridDimX, of gridDimY, of gridDimZ }, \
			     .block = { of blockDimX, of blockDimY, of blockDimZ } })
#define LAUNCH_PARAMETERS                                                                          \
	CUfunction f, unsigned gridDimX, unsigned gridDimY, unsigned gridDimZ, unsigned blockDimX, \
		unsigned blockDimY, unsigned blockDimZ, unsigned sharedMemBytes, CUstream hStream, \
		void **kernelParams

static struct test_work configured(const CUlaunchConfig *config)
{
	struct test_work work = SHAPE(config->);

	for (unsigned i = 0; i < config->numAttrs; i++)
		if (config->attrs[i].id == CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION)
			work.is_dependent =
				config->attrs[i].value.programmaticStreamSerializationAllowed;
	return work;
}

WITH_VARIANT(cuLaunchKernel, _ptsz, (LAUNCH_PARAMETERS, void **extra),
	     launch(f, SHAPE(), hStream, per_thread))
WITH_VARIANT(cuLaunchCooperativeKernel, _ptsz, (LAUNCH_PARAMETERS),
	     launch(f, SHAPE(), hStream, per_thread))
WITH_VARIANT(cuLaunchKernelEx, _ptsz,
	     (const CUlaunchConfig *config, CUfunction f, void **kernelParams, void **extra),
	     config &&f ? launch(f, configured(config), config->hStream, per_thread)
			: CUDA_ERROR_INVALID_VALUE)

CUresult cuLaunchCooperativeKernelMultiDevice(CUDA_LAUNCH_PARAMS *launchParamsList,
					      unsigned numDevices, unsigned flags)
{
	ENTER();
	if (!launchParamsList || numDevices > DEVICE_COUNT)
		return CUDA_ERROR_INVALID_VALUE;
	for (const CUDA_LAUNCH_PARAMS *each = launchParamsList;
	     each < launchParamsList + numDevices; each++)
		TRY(launch(each->function, SHAPE(each->), each->hStream, false));
	return CUDA_SUCCESS;
}

static CUresult launch_grid(CUfunction function, int width, int height, CUstream stream)
{
	ENTER();
	return launch(function,
		      (struct test_work){ .grid = { width, height, 1 }, .block = { 1, 1, 1 } },
		      stream, false);
}

CUresult cuLaunch(CUfunction f)
{
	return launch_grid(f, 1, 1, NULL);
}

CUresult cuLaunchGrid(CUfunction f, int grid_width, int grid_height)
{
	return launch_grid(f, grid_width, grid_height, NULL);
}

CUresult cuLaunchGridAsync(CUfunction f, int grid_width, int grid_height, CUstream hStream)
{
	return launch_grid(f, grid_width, grid_height, hStream);
}

static CUresult launch_by_name(const char *kernel)
{
	ENTER();
	return stream_submit(NULL, false,
			     (struct test_work){ .kernel = kernel, .grid = { 1, 1, 1 } });
}

void test_launch_privately(const char *kernel)
{
	if (launch_by_name(kernel))
		misuse("a private launch failed");
}

static CUresult run_device_graph(const char *kernel)
{
	struct test_work node = { .kernel = kernel,
				  .grid = { 1, 1, 1 },
				  .is_in_graph = true,
				  .is_device_launched = true };

	ENTER();
	TRY(stream_submit(NULL, false, node));
	node.kernel = NULL;
	node.is_fill = true;
	node.bytes = 64;
	return stream_submit(NULL, false, node);
}

void test_launch_graph_from_device(const char *kernel)
{
	if (run_device_graph(kernel))
		misuse("a launch from the device failed");
}

/* A real driver calls it later, from a thread of its own. */
CUresult cuLaunchHostFunc(CUstream hStream, CUhostFn fn, void *userData)
{
	ENTER();
	TRY(stream_use(&hStream, false));
	stream_wait(hStream, hStream->submitted);
	fn(userData);
	return CUDA_SUCCESS;
}
