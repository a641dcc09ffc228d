#include "backends/ze/devices.h"

#include "utils/base/handle_map.h"
#include "utils/device/devices.h"

#define MAX_GROUPS 64
/* A resolution below this is nanoseconds a tick, from a driver older than API 1.2. */
#define LOWEST_FREQUENCY 100000

static struct handle_map devices;

void ze_subdevices_found(ze_device_handle_t parent, const uint32_t *count,
			 const ze_device_handle_t *subdevices)
{
	for (uint32_t i = 0; subdevices && i < *count; i++) {
		struct ze_device *device =
			subdevices[i] ? handle_map_get_or_make(&devices, (uintptr_t)subdevices[i],
							       sizeof(*device))
				      : NULL;

		if (device && subdevices[i] != parent)
			device->parent = parent;
	}
}

static ze_device_handle_t root_of(ze_device_handle_t handle)
{
	for (const struct ze_device *device;
	     (device = handle_map_get(&devices, (uintptr_t)handle)) && device->parent;)
		handle = device->parent;
	return handle;
}

/* Not on the stack, which may be small. */
static uint64_t ask_for_compute_groups(struct runtime *runtime, ze_device_handle_t handle)
{
	static ze_command_queue_group_properties_t groups[MAX_GROUPS];
	__typeof__(&zeDeviceGetCommandQueueGroupProperties) query =
		ZE(runtime, zeDeviceGetCommandQueueGroupProperties);
	uint32_t count = MAX_GROUPS;
	uint64_t bits = 0;

	for (unsigned i = 0; i < MAX_GROUPS; i++)
		groups[i] = (ze_command_queue_group_properties_t){
			.stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_GROUP_PROPERTIES
		};
	if (!query || query(handle, &count, groups))
		return 0;
	for (unsigned i = 0; i < count && i < MAX_GROUPS; i++)
		if (groups[i].flags & ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE)
			bits |= 1ull << i;
	return bits;
}

struct ze_device *ze_device(struct runtime *runtime, ze_device_handle_t handle)
{
	struct ze_device *device =
		handle ? handle_map_get_or_make(&devices, (uintptr_t)handle, sizeof(*device))
		       : NULL;
	ze_device_properties_t properties = { .stype = ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2 };

	if (!device || device->device)
		return device;
	if (!ZE(runtime, zeDeviceGetProperties) ||
	    ZE(runtime, zeDeviceGetProperties)(handle, &properties) || !properties.timerResolution)
		return NULL;

	double resolution = (double)properties.timerResolution;

	properties.name[sizeof(properties.name) - 1] = '\0';
	device->handle = handle;
	device->is_integrated = properties.flags & ZE_DEVICE_PROPERTY_FLAG_INTEGRATED;
	device->counter.ns_per_tick = resolution < LOWEST_FREQUENCY ? resolution : 1e9 / resolution;
	device->counter.bits = properties.timestampValidBits;
	device->counter.command_bits = properties.kernelTimestampValidBits;
	device->compute_groups = ask_for_compute_groups(runtime, handle);
	device->device = device_of(root_of(handle), handle, properties.name);
	return device->device ? device : NULL;
}

/* The call can be slow. The driver says when it read the counter, on the raw clock as a rule. */
static NOT_INLINE void take_sample(struct runtime *runtime, struct ze_device *device)
{
	uint64_t before = clock_ns(CLOCK_MONOTONIC_RAW);
	uint64_t host;
	uint64_t ticks;

	if (!ZE(runtime, zeDeviceGetGlobalTimestamps) ||
	    ZE(runtime, zeDeviceGetGlobalTimestamps)(device->handle, &host, &ticks))
		return;

	uint64_t after = clock_ns(CLOCK_MONOTONIC_RAW);

	counter_add_sample(&device->counter, ticks,
			   host >= before && host <= after ? after - host : (after - before) / 2);
}

void ze_device_convert(struct runtime *runtime, struct ze_device *device, struct interval ticks,
		       uint64_t submit_ticks, struct device_times *times)
{
	if (unlikely(counter_needs_sample(&device->counter, submit_ticks)))
		take_sample(runtime, device);
	counter_convert(&device->counter, ticks, submit_ticks, times);
	times->ran_alone = !device->work_may_overlap && !session_reports;
}
