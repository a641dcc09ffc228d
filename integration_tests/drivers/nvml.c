/* A libnvidia-ml.so.1 with two GPUs, written from NVML's reference manual. The second is an old
 * one, without an energy counter or reasons for throttling. TEST_NVML names a fault.
 * With -DNVML_HEADER='"nvml.h"' it is compiled against NVIDIA's own declarations. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "integration_tests/drivers/meters.h"

#ifdef NVML_HEADER
#include NVML_HEADER
#else
typedef enum {
	NVML_SUCCESS = 0,
	NVML_ERROR_INVALID_ARGUMENT = 2,
	NVML_ERROR_NOT_SUPPORTED = 3,
	NVML_ERROR_NO_PERMISSION = 4,
	NVML_ERROR_DRIVER_NOT_LOADED = 9,
	NVML_ERROR_GPU_IS_LOST = 15,
} nvmlReturn_t;
typedef enum { NVML_CLOCK_GRAPHICS, NVML_CLOCK_SM, NVML_CLOCK_MEM } nvmlClockType_t;
typedef enum { NVML_TEMPERATURE_GPU } nvmlTemperatureSensors_t;
typedef struct nvmlDevice_st *nvmlDevice_t;
typedef struct {
	unsigned gpu, memory;
} nvmlUtilization_t;
typedef struct {
	unsigned long long total, free, used;
} nvmlMemory_t;
#endif

static char gpus[2];

static int has_fault(const char *name)
{
	const char *fault = getenv("TEST_NVML");

	return fault && !strcmp(fault, name);
}

static int is_old(nvmlDevice_t device)
{
	return device == (nvmlDevice_t)&gpus[1];
}

const char *nvmlErrorString(nvmlReturn_t result)
{
	return result == NVML_ERROR_NO_PERMISSION ? "Insufficient Permissions"
	       : result == NVML_ERROR_GPU_IS_LOST ? "GPU is lost"
						  : "Unknown Error";
}

nvmlReturn_t nvmlInit_v2(void)
{
	note_start("nvml");
	if (has_fault("exits"))
		exit(1);
	while (has_fault("hangs-at-start") || (has_fault("slow") && !meter("go")))
		usleep(10000);
	return has_fault("no-driver") ? NVML_ERROR_DRIVER_NOT_LOADED
	       : has_fault("refuses") ? NVML_ERROR_NO_PERMISSION
				      : NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetCount_v2(unsigned *count)
{
	*count = has_fault("old-gpu") ? 2 : 1;
	return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetHandleByIndex_v2(unsigned index, nvmlDevice_t *device)
{
	*device = (nvmlDevice_t)&gpus[index];
	return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetTotalEnergyConsumption(nvmlDevice_t device, unsigned long long *energy)
{
	if (meter("fault")) {
		note_start("fault");
		if (has_fault("crashes"))
			raise(SIGKILL);
		while (has_fault("hangs"))
			pause();
		return NVML_ERROR_GPU_IS_LOST;
	}
	*energy = 7000000000 + meter("joules") * 1000;
	return is_old(device) ? NVML_ERROR_NOT_SUPPORTED : NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetPowerUsage(nvmlDevice_t device, unsigned *power)
{
	*power = is_old(device) ? 75000 : 250500 + (unsigned)meter("load") * 1000;
	return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetUtilizationRates(nvmlDevice_t device, nvmlUtilization_t *utilization)
{
	*utilization = (nvmlUtilization_t){ .gpu = (unsigned)meter("load"), .memory = 12 };
	return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetMemoryInfo(nvmlDevice_t device, nvmlMemory_t *memory)
{
	*memory = (nvmlMemory_t){ .total = 80000000000, .free = 70000000000, .used = 10000000000 };
	return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetClockInfo(nvmlDevice_t device, nvmlClockType_t type, unsigned *clock)
{
	*clock = type == NVML_CLOCK_SM ? 1410 : type == NVML_CLOCK_MEM ? 1593 : 1;
	return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetTemperature(nvmlDevice_t device, nvmlTemperatureSensors_t sensor,
				      unsigned *celsius)
{
	*celsius = 61;
	return sensor == NVML_TEMPERATURE_GPU ? NVML_SUCCESS : NVML_ERROR_INVALID_ARGUMENT;
}

/* 1 is for an idle GPU, and 4 for the power cap. */
nvmlReturn_t nvmlDeviceGetCurrentClocksThrottleReasons(nvmlDevice_t device,
						       unsigned long long *reasons)
{
	*reasons = meter("load") > 90 ? 4 : 1;
	return is_old(device) ? NVML_ERROR_NOT_SUPPORTED : NVML_SUCCESS;
}
