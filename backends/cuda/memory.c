/* The device memory that allocations, arrays and physical memory take. */
#include <sys/param.h>

#include "backends/cuda/contexts.h"

static struct device *current_device(struct runtime *runtime)
{
	CUdevice ordinal;

	return CUDA(runtime, cuCtxGetDevice) && CUDA(runtime, cuDeviceGetName) &&
			       !CUDA(runtime, cuCtxGetDevice)(&ordinal)
		       ? cuda_named_device(runtime, ordinal)
		       : NULL;
}

/* A device stands for its primary context, whose end is told by the device alone. */
static void add_to_context(const struct call *call, uintptr_t handle, uint64_t bytes)
{
	struct device *device = current_device(call->binding->runtime);
	CUcontext context = cuda_current_context(call->binding->runtime);
	const void *owner = cuda_context_is_independent(context) ? (void *)context : device;

	memory_allocated(call, (struct allocation_request){ .handle = handle,
							    .bytes = bytes,
							    .device = device,
							    .context = owner });
}

void cuda_context_ended(CUcontext handle)
{
	device_memory_end_context(&cuda_backend, handle);
}

void cuda_allocated(const struct call *call, const CUdeviceptr *start, size_t bytes)
{
	add_to_context(call, *start, bytes);
}

void cuda_allocated_rows(const struct call *call, const CUdeviceptr *start, const size_t *pitch,
			 size_t rows)
{
	add_to_context(call, *start, *pitch * rows);
}

/* A pool's memory outlives the context. During a capture the call only adds a node to the graph. */
void cuda_allocated_in_stream(const struct call *call, const CUdeviceptr *start, size_t bytes,
			      CUstream handle)
{
	struct cuda_stream *stream = cuda_stream_unless_capturing(call, handle);

	if (stream)
		memory_allocated(call, (struct allocation_request){
					       .handle = *start,
					       .bytes = bytes,
					       .device = stream->context->device->device });
}

unsigned cuda_element_size(CUarray_format format, unsigned channels)
{
	switch (format) {
	case CU_AD_FORMAT_UNSIGNED_INT8:
	case CU_AD_FORMAT_SIGNED_INT8:
		return channels;
	case CU_AD_FORMAT_UNSIGNED_INT16:
	case CU_AD_FORMAT_SIGNED_INT16:
	case CU_AD_FORMAT_HALF:
		return 2 * channels;
	case CU_AD_FORMAT_UNSIGNED_INT32:
	case CU_AD_FORMAT_SIGNED_INT32:
	case CU_AD_FORMAT_FLOAT:
		return 4 * channels;
	default:
		return 0;
	}
}

/* Each level has half the size of the one before in each dimension, but as many layers. */
static void add_array(const struct call *call, const void *handle, CUDA_ARRAY3D_DESCRIPTOR array,
		      unsigned levels)
{
	bool has_layers = array.Flags & (CUDA_ARRAY3D_LAYERED | CUDA_ARRAY3D_CUBEMAP);
	uint64_t elements = 0;

	/* Its memory is mapped in later, and counts where that is made. */
	if (array.Flags & (CUDA_ARRAY3D_SPARSE | CUDA_ARRAY3D_DEFERRED_MAPPING))
		return;
	do {
		elements += MAX(array.Width, 1) * MAX(array.Height, 1) * MAX(array.Depth, 1);
		array.Width /= 2;
		array.Height /= 2;
		array.Depth /= has_layers ? 1 : 2;
	} while (levels-- > 1 && (array.Width || array.Height || (array.Depth && !has_layers)));
	add_to_context(call, (uintptr_t)handle,
		       elements * cuda_element_size(array.Format, array.NumChannels));
}

void cuda_array_created(const struct call *call, const CUarray *handle,
			const CUDA_ARRAY_DESCRIPTOR *array)
{
	add_array(call, *handle,
		  (CUDA_ARRAY3D_DESCRIPTOR){ .Width = array->Width,
					     .Height = array->Height,
					     .Format = array->Format,
					     .NumChannels = array->NumChannels },
		  1);
}

void cuda_3d_array_created(const struct call *call, const void *handle,
			   const CUDA_ARRAY3D_DESCRIPTOR *array, unsigned levels)
{
	add_array(call, *(const void *const *)handle, *array, levels);
}

void cuda_physical_memory_created(const struct call *call,
				  const CUmemGenericAllocationHandle *handle, size_t bytes,
				  const CUmemAllocationProp *properties)
{
	struct runtime *runtime = call->binding->runtime;

	if (properties->location.type == CU_MEM_LOCATION_TYPE_DEVICE &&
	    CUDA(runtime, cuDeviceGetName))
		memory_allocated(call, (struct allocation_request){
					       .handle = *handle,
					       .bytes = bytes,
					       .device = cuda_named_device(
						       runtime, properties->location.id) });
}

void cuda_physical_memory_retained(const struct call *call,
				   const CUmemGenericAllocationHandle *handle)
{
	MEMORY_RETAINED(call, *handle);
}

/* Programs often release the handle at once, and the mapping then keeps the memory. */
void cuda_mapped(const struct call *call, CUdeviceptr start, size_t bytes,
		 CUmemGenericAllocationHandle handle)
{
	memory_allocated(call, (struct allocation_request){
				       .handle = start, .bytes = bytes, .viewed = handle });
}

/* The range may be that of several mappings. */
void cuda_unmapped(const struct call *call, CUdeviceptr start, size_t bytes)
{
	for (uint64_t done = 0, size = 1; done < bytes && size; done += size)
		size = memory_released(call, start + done);
}
