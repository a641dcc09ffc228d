/* The device memory that allocations, images and physical memory take. */
#include "backends/ze/devices.h"
#include "utils/device/devices.h"

void ze_memory_taken(const struct call *call, ze_context_handle_t context,
		     ze_device_handle_t device_handle, const void *handle, uint64_t bytes)
{
	ze_lock();

	const struct ze_device *device = ze_device(call->binding->runtime, device_handle);

	ze_unlock();
	/* Shared memory need not name a device. */
	memory_allocated(call, (struct allocation_request){
				       .handle = (uintptr_t) * (const void *const *)handle,
				       .bytes = bytes,
				       .device = device ? device->device
							: device_of(NULL, NULL, "any device"),
				       .context = context });
}

/* ZE_PHYSICAL_MEM_FLAG_ALLOCATE_ON_HOST, which older headers lack. */
#define PHYSICAL_ON_HOST 2

void ze_physical_memory_created(const struct call *call, ze_context_handle_t context,
				ze_device_handle_t device,
				const ze_physical_mem_desc_t *description,
				const ze_physical_mem_handle_t *handle)
{
	if (!(description->flags & PHYSICAL_ON_HOST))
		ze_memory_taken(call, context, device, handle, description->size);
}
