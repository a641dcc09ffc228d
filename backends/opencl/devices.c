#include "backends/opencl/devices.h"

#include "utils/device/devices.h"

#define MAX_PARTITION_DEPTH 8

struct device *opencl_device(struct runtime *runtime, cl_device_id id)
{
	__typeof__(&clGetDeviceInfo) query = OPENCL(runtime, clGetDeviceInfo);
	cl_device_id root = id;
	char name[512] = "";

	for (int depth = 0; depth < MAX_PARTITION_DEPTH; depth++) {
		cl_device_id parent = NULL;

		if (query(root, CL_DEVICE_PARENT_DEVICE, sizeof(cl_device_id), &parent, NULL) ||
		    !parent)
			break;
		root = parent;
	}
	if (query(root, CL_DEVICE_NAME, sizeof(name) - 1, name, NULL))
		return device_of(root, id, "unnamed device");
	return device_of(root, id, name);
}
