/* A libze_loader.so.1 with only Sysman, written from its specification and compiled with the real
 * headers. The first GPU has two tiles and a meter for the whole card; the second has meters only
 * on its tiles; the third is integrated. With -DOLD_LOADER it lacks zesInit. */
#include <level_zero/zes_api.h>
#include <string.h>
#include <time.h>

#include "integration_tests/drivers/meters.h"

#define GPUS 3
#define PLACES 3 /* the card, and its tiles */

/* Every handle points to one of these. */
static struct place {
	unsigned gpu, place;
} places[GPUS][PLACES];

#define PLACE(handle) ((const struct place *)(handle))
#define REQUIRE(structure, type)          \
	if ((structure)->stype != (type)) \
	return ZE_RESULT_ERROR_INVALID_ARGUMENT
#define LOCATE(properties, handle)                             \
	((properties)->onSubdevice = PLACE(handle)->place > 0, \
	 (properties)->subdeviceId = PLACE(handle)->place ? PLACE(handle)->place - 1 : 0)

static ze_result_t give(unsigned gpu, unsigned first, unsigned end, uint32_t *count, void *handles)
{
	for (unsigned i = first; handles && i < end; i++) {
		places[gpu][i] = (struct place){ gpu, i };
		((void **)handles)[i - first] = &places[gpu][i];
	}
	*count = end - first;
	return ZE_RESULT_SUCCESS;
}

static ze_result_t give_tiles(zes_device_handle_t device, uint32_t *count, void *handles)
{
	return give(0, 1, PLACE(device)->gpu ? 1 : PLACES, count, handles);
}

static ze_result_t give_devices(uint32_t *count, void **handles)
{
	for (unsigned gpu = 0; gpu < GPUS; gpu++)
		give(gpu, 0, 1, count, handles ? handles + gpu : NULL);
	*count = getenv("ZE_AFFINITY_MASK") ? 1 : GPUS;
	return ZE_RESULT_SUCCESS;
}

#ifdef OLD_LOADER
ze_result_t zeInit(ze_init_flags_t flags)
{
	return getenv("ZES_ENABLE_SYSMAN") ? ZE_RESULT_SUCCESS : ZE_RESULT_ERROR_UNINITIALIZED;
}

ze_result_t zeDriverGet(uint32_t *count, ze_driver_handle_t *drivers)
{
	return give(0, 0, 1, count, drivers);
}

ze_result_t zeDeviceGet(ze_driver_handle_t driver, uint32_t *count, ze_device_handle_t *devices)
{
	return give_devices(count, (void **)devices);
}
#else
ze_result_t zesInit(uint32_t flags)
{
	return ZE_RESULT_SUCCESS;
}

ze_result_t zesDriverGet(uint32_t *count, zes_driver_handle_t *drivers)
{
	return give(0, 0, 1, count, drivers);
}

ze_result_t zesDeviceGet(zes_driver_handle_t driver, uint32_t *count, zes_device_handle_t *devices)
{
	return give_devices(count, (void **)devices);
}
#endif

ze_result_t zesDeviceGetProperties(zes_device_handle_t device, zes_device_properties_t *properties)
{
	REQUIRE(properties, ZES_STRUCTURE_TYPE_DEVICE_PROPERTIES);
	memset(&properties->core, 0, sizeof(*properties) - offsetof(zes_device_properties_t, core));
	properties->core.flags = PLACE(device)->gpu == 2 ? ZE_DEVICE_PROPERTY_FLAG_INTEGRATED : 0;
	return ZE_RESULT_SUCCESS;
}

ze_result_t zesDeviceEnumPowerDomains(zes_device_handle_t device, uint32_t *count,
				      zes_pwr_handle_t *handles)
{
	unsigned gpu = PLACE(device)->gpu;

	return give(gpu, gpu == 1, gpu == 2 ? 1 : PLACES, count, handles);
}

ze_result_t zesPowerGetProperties(zes_pwr_handle_t handle, zes_power_properties_t *properties)
{
	REQUIRE(properties, ZES_STRUCTURE_TYPE_POWER_PROPERTIES);
	LOCATE(properties, handle);
	return ZE_RESULT_SUCCESS;
}

static uint64_t microseconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_nsec / 1000;
}

/* A tile takes four tenths of what a card does. */
ze_result_t zesPowerGetEnergyCounter(zes_pwr_handle_t handle, zes_power_energy_counter_t *counter)
{
	counter->energy = 5000000000 + meter("joules") * (PLACE(handle)->place ? 400000 : 1000000);
	counter->timestamp = microseconds();
	return ZE_RESULT_SUCCESS;
}

ze_result_t zesDeviceEnumEngineGroups(zes_device_handle_t device, uint32_t *count,
				      zes_engine_handle_t *handles)
{
	return give_tiles(device, count, handles);
}

ze_result_t zesEngineGetProperties(zes_engine_handle_t handle, zes_engine_properties_t *properties)
{
	REQUIRE(properties, ZES_STRUCTURE_TYPE_ENGINE_PROPERTIES);
	properties->type = ZES_ENGINE_GROUP_COMPUTE_ALL;
	LOCATE(properties, handle);
	return ZE_RESULT_SUCCESS;
}

/* The first tile is busy for a quarter of the time, and the second for half of it. */
ze_result_t zesEngineGetActivity(zes_engine_handle_t handle, zes_engine_stats_t *activity)
{
	activity->timestamp = microseconds() / 4 * 4;
	activity->activeTime = activity->timestamp / 4 * PLACE(handle)->place;
	return getenv("TEST_SYSMAN_REFUSES") ? ZE_RESULT_ERROR_INSUFFICIENT_PERMISSIONS
					     : ZE_RESULT_SUCCESS;
}

ze_result_t zesDeviceEnumFrequencyDomains(zes_device_handle_t device, uint32_t *count,
					  zes_freq_handle_t *handles)
{
	return give_tiles(device, count, handles);
}

ze_result_t zesFrequencyGetProperties(zes_freq_handle_t handle, zes_freq_properties_t *properties)
{
	REQUIRE(properties, ZES_STRUCTURE_TYPE_FREQ_PROPERTIES);
	properties->type = ZES_FREQ_DOMAIN_GPU;
	LOCATE(properties, handle);
	return ZE_RESULT_SUCCESS;
}

ze_result_t zesFrequencyGetState(zes_freq_handle_t handle, zes_freq_state_t *state)
{
	REQUIRE(state, ZES_STRUCTURE_TYPE_FREQ_STATE);
	state->currentVoltage = state->tdp = state->efficient = -1;
	state->request = 1600;
	state->actual = 1550;
	state->throttleReasons = PLACE(handle)->place == 1
					 ? ZES_FREQ_THROTTLE_REASON_FLAG_SW_RANGE
					 : ZES_FREQ_THROTTLE_REASON_FLAG_THERMAL_LIMIT;
	return ZE_RESULT_SUCCESS;
}

ze_result_t zesDeviceEnumMemoryModules(zes_device_handle_t device, uint32_t *count,
				       zes_mem_handle_t *handles)
{
	return give_tiles(device, count, handles);
}

ze_result_t zesMemoryGetProperties(zes_mem_handle_t handle, zes_mem_properties_t *properties)
{
	REQUIRE(properties, ZES_STRUCTURE_TYPE_MEM_PROPERTIES);
	properties->type = ZES_MEM_TYPE_HBM;
	LOCATE(properties, handle);
	return ZE_RESULT_SUCCESS;
}

ze_result_t zesMemoryGetState(zes_mem_handle_t handle, zes_mem_state_t *state)
{
	REQUIRE(state, ZES_STRUCTURE_TYPE_MEM_STATE);
	state->size = 64000000000;
	state->free = 61000000000;
	return ZE_RESULT_SUCCESS;
}

ze_result_t zesDeviceEnumTemperatureSensors(zes_device_handle_t device, uint32_t *count,
					    zes_temp_handle_t *handles)
{
	return PLACE(device)->gpu ? ZE_RESULT_ERROR_UNSUPPORTED_FEATURE
				  : give_tiles(device, count, handles);
}

ze_result_t zesTemperatureGetProperties(zes_temp_handle_t handle, zes_temp_properties_t *properties)
{
	REQUIRE(properties, ZES_STRUCTURE_TYPE_TEMP_PROPERTIES);
	properties->type = ZES_TEMP_SENSORS_GPU;
	LOCATE(properties, handle);
	return ZE_RESULT_SUCCESS;
}

ze_result_t zesTemperatureGetState(zes_temp_handle_t handle, double *celsius)
{
	*celsius = 47.5;
	return ZE_RESULT_SUCCESS;
}
