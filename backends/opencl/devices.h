#pragma once

#include "backends/opencl/hooks.h"

/* The tracer's record of a device or sub-device. NULL when out of memory. */
struct device *opencl_device(struct runtime *runtime, cl_device_id id);
/* Its only device; or one that stands for all, since OpenCL does not say which holds a buffer.
 * NULL if the runtime cannot tell. */
struct device *opencl_context_device(struct runtime *runtime, cl_context context);
