/* The device memory that buffers, images and pointers take. */
#include "backends/opencl/devices.h"
#include "backends/opencl/hooks.h"

void opencl_buffer_created(const struct call *call, cl_context context, const void *handle,
			   size_t bytes)
{
	memory_allocated(
		call, (struct allocation_request){
			      .handle = (uintptr_t)handle,
			      .bytes = bytes,
			      .device = opencl_context_device(call->binding->runtime, context) });
}

void opencl_view_created(const struct call *call, cl_mem view, cl_mem viewed)
{
	memory_allocated(call, (struct allocation_request){ .handle = (uintptr_t)view,
							    .viewed = (uintptr_t)viewed });
}

void opencl_object_created(const struct call *call, cl_context context, cl_mem object)
{
	__typeof__(&clGetMemObjectInfo) query = OPENCL(call->binding->runtime, clGetMemObjectInfo);
	cl_mem viewed = NULL;
	size_t bytes;

	if (!query || query(object, CL_MEM_SIZE, sizeof(bytes), &bytes, NULL))
		return;
	if (!query(object, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem), &viewed, NULL) && viewed)
		opencl_view_created(call, object, viewed);
	else
		opencl_buffer_created(call, context, object, bytes);
}

void opencl_usm_allocated(const struct call *call, cl_context context, cl_device_id id,
			  const void *start, size_t bytes)
{
	struct runtime *runtime = call->binding->runtime;

	if (!id || !OPENCL(runtime, clGetDeviceInfo))
		opencl_buffer_created(call, context, start, bytes);
	else
		memory_allocated(
			call, (struct allocation_request){ .handle = (uintptr_t)start,
							   .bytes = bytes,
							   .device = opencl_device(runtime, id) });
}

void opencl_freeing_all(const struct call *call, cl_uint count, void **pointers,
			const void *own_function)
{
	for (cl_uint i = 0; pointers && i < count; i++) {
		allocations_remove(pointers[i]);
		/* The application's function frees them by a call of its own. */
		if (!own_function)
			memory_released(call, (uintptr_t)pointers[i]);
	}
}
