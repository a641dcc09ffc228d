#pragma once

#include "backends/opencl/hooks.h"

/* The tracer's record of a device or sub-device. NULL when out of memory. */
struct device *opencl_device(struct runtime *runtime, cl_device_id id);
