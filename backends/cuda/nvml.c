/* NVIDIA's GPUs for --sample, through NVML. It is part of iprof, and needs no header of NVIDIA's.
 */
#include <dlfcn.h>

#include "xprof/record/samplers/sensors/source.h"

enum { SUCCESS = 0, NOT_SUPPORTED = 3, DRIVER_NOT_LOADED = 9, FUNCTION_NOT_FOUND = 13 };
enum { CLOCK_SM = 1, CLOCK_MEMORY = 2, TEMPERATURE_OF_DIE = 0 };

/* For the power cap, and the slowdowns for heat and power. The other reasons are settings. */
#define THROTTLING (0x4 | 0x8 | 0x20 | 0x40 | 0x80)

enum query {
	ENERGY,
	POWER,
	UTILIZATION,
	USED_MEMORY,
	CLOCK,
	MEMORY_CLOCK,
	TEMPERATURE,
	THROTTLED,
	QUERIES
};

static const struct {
	const char *function;
	int argument; /* between the device and the answer, or -1 */
	enum sensor_unit unit;
	const char *name;
	double scale;
} queries[QUERIES] = {
	[ENERGY] = { .function = "nvmlDeviceGetTotalEnergyConsumption", .argument = -1 },
	[POWER] = { .function = "nvmlDeviceGetPowerUsage", .argument = -1 },
	[UTILIZATION] = { "nvmlDeviceGetUtilizationRates", -1, SENSOR_PERCENT, "utilization", 1 },
	[USED_MEMORY] = { "nvmlDeviceGetMemoryInfo", -1, SENSOR_BYTES, "used_memory", 1 },
	[CLOCK] = { "nvmlDeviceGetClockInfo", CLOCK_SM, SENSOR_HERTZ, "clock", 1e6 },
	[MEMORY_CLOCK] = { "nvmlDeviceGetClockInfo", CLOCK_MEMORY, SENSOR_HERTZ, "memory_clock",
			   1e6 },
	[TEMPERATURE] = { "nvmlDeviceGetTemperature", TEMPERATURE_OF_DIE, SENSOR_CELSIUS,
			  "temperature", 1 },
	[THROTTLED] = { "nvmlDeviceGetCurrentClocksThrottleReasons", -1, SENSOR_PERCENT,
			"throttled", 100 },
};

union answer {
	unsigned word;
	unsigned long long wide;
	struct {
		unsigned kernels, memory;
	} busy;
	struct {
		unsigned long long total, free, used;
	} memory;
};

struct gpu {
	void *handle;
	struct live_sensor *sensors[QUERIES]; /* NULL for what it does not support */
	struct live_sensor *memory_utilization;
};

static void *functions[QUERIES];
static const char *(*error_text)(int status);
static ARRAY(struct gpu) gpus;

static int ask(enum query query, void *gpu, union answer *answer)
{
	if (!functions[query])
		return FUNCTION_NOT_FOUND;
	if (queries[query].argument < 0)
		return ((int (*)(void *, void *))functions[query])(gpu, answer);
	return ((int (*)(void *, int, void *))functions[query])(gpu, queries[query].argument,
								answer);
}

static void give(const struct gpu *gpu, enum query query, const union answer *answer)
{
	struct live_sensor *sensor = gpu->sensors[query];

	switch (query) {
	case ENERGY:
		sensor_count(sensor, answer->wide, 0);
		break;
	case POWER:
		sensor_set_watts(sensor, answer->word / 1e3);
		break;
	case UTILIZATION:
		sensor_set(sensor, answer->busy.kernels);
		sensor_set(gpu->memory_utilization, answer->busy.memory);
		break;
	case USED_MEMORY:
		sensor_set(sensor, (double)answer->memory.used);
		break;
	case THROTTLED:
		sensor_set(sensor, answer->wide & THROTTLING ? 1 : 0);
		break;
	default:
		sensor_set(sensor, answer->word);
	}
}

static void read_gpus(void)
{
	FOR_EACH (gpu, gpus)
		for (enum query query = 0; query < QUERIES; query++) {
			union answer answer = { .memory = { 0 } };

			if (!gpu->sensors[query])
				continue;

			int status = ask(query, gpu->handle, &answer);

			if (status == SUCCESS)
				give(gpu, query, &answer);
			else if (status == NOT_SUPPORTED || status == FUNCTION_NOT_FOUND)
				gpu->sensors[query] = NULL;
			else
				sensor_fail(gpu->sensors[query], "%s: %s", queries[query].function,
					    error_text(status));
		}
}

static void add_gpu(void *handle, const char *device)
{
	struct gpu gpu = { .handle = handle };

	gpu.sensors[ENERGY] = gpu.sensors[POWER] = sensor_add(energy_spec(device, PART_GPU, 1e3));
	for (enum query query = UTILIZATION; query < QUERIES; query++)
		gpu.sensors[query] =
			sensor_add((struct sensor_spec){ .device = device,
							 .name = queries[query].name,
							 .unit = queries[query].unit,
							 .scale = queries[query].scale });
	gpu.memory_utilization = sensor_add((struct sensor_spec){
		.device = device, .name = "memory_utilization", .unit = SENSOR_PERCENT });
	ARRAY_APPEND(gpus, gpu);
}

static bool succeeds(const char *function, int status)
{
	/* Login nodes have the library and no driver, and the toolkit's stub says the same. */
	if (status != SUCCESS && status != DRIVER_NOT_LOADED)
		source_refuse("%s: %s", function, error_text(status));
	return status == SUCCESS;
}

static void open_gpus(void)
{
	void *library = dlopen("libnvidia-ml.so.1", RTLD_NOW);

	if (!library)
		return;

	int (*init)(void) = dlsym(library, "nvmlInit_v2");
	int (*get_count)(unsigned *) = dlsym(library, "nvmlDeviceGetCount_v2");
	int (*get_handle)(unsigned, void **) = dlsym(library, "nvmlDeviceGetHandleByIndex_v2");
	unsigned count = 0;

	error_text = dlsym(library, "nvmlErrorString");
	if (!init || !get_count || !get_handle || !error_text) {
		source_refuse("libnvidia-ml.so.1 lacks the functions to list GPUs");
		return;
	}
	for (enum query query = 0; query < QUERIES; query++)
		functions[query] = dlsym(library, queries[query].function);
	functions[THROTTLED] =
		dlsym(library, "nvmlDeviceGetCurrentClocksEventReasons") ?: functions[THROTTLED];
	if (!succeeds("nvmlInit", init()) || !succeeds("nvmlDeviceGetCount", get_count(&count)))
		return;
	for (unsigned i = 0; i < count; i++) {
		void *handle;

		if (succeeds("nvmlDeviceGetHandleByIndex", get_handle(i, &handle)))
			add_gpu(handle, format_text("gpu%u", i));
	}
}

const struct sensor_source nvml_source = { "nvml", open_gpus, read_gpus };
