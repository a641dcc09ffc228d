/* Devices and sub-devices, with their clocks. Everything here needs the backend's lock. */
#pragma once

#include "backends/ze/hooks.h"
#include "utils/device/counter.h"

struct ze_device {
	ze_device_handle_t handle;
	ze_device_handle_t parent;
	struct device *device;
	struct device_counter counter;
	const struct ze_list *first_executor;
	bool is_integrated;
	bool work_may_overlap;
	uint64_t compute_groups; /* a bit for each ordinal whose engines run kernels */
};

/* NULL if the driver cannot describe it. */
struct ze_device *ze_device(struct runtime *runtime, ze_device_handle_t handle);
void ze_device_convert(struct runtime *runtime, struct ze_device *device, struct interval ticks,
		       uint64_t submit_ticks, struct device_times *times);
