#include "backends/opencl/devices.h"

#include <stdio.h>

#include "utils/device/devices.h"

#define MAX_PARTITION_DEPTH 8
#define MAX_CONTEXT_DEVICES 64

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

/* Asking for the name costs more than an allocation. */
static struct device *remembered_device(struct runtime *runtime, cl_device_id id)
{
	static THREAD_LOCAL cl_device_id latest_id;
	static THREAD_LOCAL struct device *latest;

	if (!latest || id != latest_id)
		latest = opencl_device(runtime, id);
	latest_id = id;
	return latest;
}

struct device *opencl_context_device(struct runtime *runtime, cl_context context)
{
	__typeof__(&clGetContextInfo) query = OPENCL(runtime, clGetContextInfo);
	cl_device_id ids[MAX_CONTEXT_DEVICES];
	size_t size = 0;
	char name[64];

	if (!query || !OPENCL(runtime, clGetDeviceInfo) ||
	    query(context, CL_CONTEXT_DEVICES, sizeof(ids), ids, &size) || !size)
		return NULL;
	if (size == sizeof(cl_device_id))
		return remembered_device(runtime, ids[0]);
	snprintf(name, sizeof(name), "context of %zu devices", size / sizeof(cl_device_id));
	return device_of(ids[0], ids[0], name);
}
