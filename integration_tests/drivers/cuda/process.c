/* The driver's lock, its life in a process, and its devices. */
#include <dlfcn.h>
#include <unistd.h>

#include "integration_tests/drivers/cuda/driver.h"

const struct test_observer *observer;
struct test_counts counts;

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static CUresult state = CUDA_ERROR_NOT_INITIALIZED;
static bool is_forked;

void misuse(const char *what)
{
	fprintf(stderr, "CUDA test driver: %s\n", what);
	_exit(98);
}

CUresult driver_enter(void)
{
	if (is_forked)
		return CUDA_ERROR_NOT_INITIALIZED;
	if (observer)
		observer->call_begins();
	pthread_mutex_lock(&lock);
	return state;
}

void driver_leave(const CUresult *unused)
{
	if (!is_forked)
		pthread_mutex_unlock(&lock);
}

void driver_pause(void)
{
	counts.pauses++;
	pthread_mutex_unlock(&lock);
	usleep(100);
	pthread_mutex_lock(&lock);
}

static void shut_down(void)
{
	state = CUDA_ERROR_DEINITIALIZED;
}

static void note_fork(void)
{
	is_forked = true;
}

/* The documented way in for tools. */
static void inject(const char *path)
{
	void *library = path ? dlopen(path, RTLD_NOW) : NULL;

	if (path && !library)
		misuse(dlerror());
	if (library)
		((int (*)(void))dlsym(library, "InitializeInjection"))();
}

CUresult cuInit(unsigned Flags)
{
	CUresult entered __attribute__((cleanup(driver_leave))) = driver_enter();

	if (Flags)
		return CUDA_ERROR_INVALID_VALUE;
	if (entered != CUDA_ERROR_NOT_INITIALIZED || is_forked)
		return entered;
	state = CUDA_SUCCESS;
	atexit(shut_down);
	pthread_atfork(NULL, NULL, note_fork);
	inject(getenv("CUDA_INJECTION64_PATH"));
	return CUDA_SUCCESS;
}

bool test_is_initialised(void)
{
	return state != CUDA_ERROR_NOT_INITIALIZED;
}

void test_fault(void)
{
	state = CUDA_ERROR_ILLEGAL_ADDRESS;
}

void test_observe(const struct test_observer *new_observer)
{
	observer = new_observer;
}

struct test_counts test_counts(void)
{
	pthread_mutex_lock(&lock);

	struct test_counts now = counts;

	pthread_mutex_unlock(&lock);
	return now;
}

CUresult cuDriverGetVersion(int *driverVersion)
{
	if (!driverVersion)
		return CUDA_ERROR_INVALID_VALUE;
	*driverVersion = 13990;
	return CUDA_SUCCESS;
}

CUresult cuGetErrorString(CUresult error, const char **pStr)
{
	*pStr = error ? "an error of the test driver" : "no error";
	return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int *count)
{
	ENTER();
	*count = DEVICE_COUNT;
	return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice *device, int ordinal)
{
	ENTER();
	*device = ordinal;
	return ordinal >= 0 && ordinal < DEVICE_COUNT ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE;
}

CUresult cuDeviceGetName(char *name, int len, CUdevice dev)
{
	ENTER();
	snprintf(name, (size_t)len, "Test GPU %d", dev);
	return CUDA_SUCCESS;
}

CUresult cuDeviceGetUuid_v2(CUuuid *uuid, CUdevice dev)
{
	ENTER();
	for (int i = 0; i < 16; i++)
		uuid->bytes[i] = (char)(i == 2 ? 0 : 0x41 + 8 * i);
	return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *pi, CUdevice_attribute attrib, CUdevice dev)
{
	ENTER();
	*pi = attrib == CU_DEVICE_ATTRIBUTE_WARP_SIZE		       ? 32
	      : attrib == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR ? 8
	      : attrib == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR ? 0
								       : 1024;
	return CUDA_SUCCESS;
}

CUresult cuDeviceTotalMem(unsigned *bytes, CUdevice dev)
{
	ENTER();
	*bytes = 1u << 31;
	return CUDA_SUCCESS;
}

CUresult cuDeviceTotalMem_v2(size_t *bytes, CUdevice dev)
{
	ENTER();
	*bytes = 1u << 31;
	return CUDA_SUCCESS;
}

CUresult cuDeviceCanAccessPeer(int *canAccessPeer, CUdevice dev, CUdevice peerDev)
{
	ENTER();
	*canAccessPeer = dev != peerDev;
	return CUDA_SUCCESS;
}

CUresult cuProfilerStart(void)
{
	ENTER();
	return CUDA_SUCCESS;
}

CUresult cuProfilerStop(void)
{
	ENTER();
	return CUDA_SUCCESS;
}
