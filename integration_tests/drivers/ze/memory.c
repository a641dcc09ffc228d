/* Contexts, and memory, which is all the host's. */
#include "integration_tests/drivers/ze/driver.h"

#define MAX_ALLOCATIONS 256

static struct allocation {
	char *start;
	size_t size;
	ze_memory_type_t type;
	ze_device_handle_t device;
	ze_context_handle_t context;
} allocations[MAX_ALLOCATIONS];

void *object_create(ze_context_handle_t context, size_t size)
{
	if (context->is_destroyed)
		misuse("a context was used after its end");
	context->objects++;
	return calloc(1, size);
}

void object_destroy(ze_context_handle_t context, bool *is_destroyed)
{
	if (*is_destroyed)
		misuse("an object was destroyed twice");
	*is_destroyed = true;
	context->objects--;
}

static ze_result_t create_context(ze_driver_handle_t driver, const ze_context_desc_t *description,
				  ze_context_handle_t *context)
{
	*context = calloc(1, sizeof(**context));
	return OK;
}

static ze_result_t destroy_context(ze_context_handle_t context)
{
	ENTER();
	if (context->objects && getenv("TEST_ZE_NO_LEAKS"))
		misuse("a context was destroyed with objects in it");
	context->is_destroyed = true;
	return OK;
}

static ze_result_t make_resident(ze_context_handle_t context, ze_device_handle_t device,
				 void *start, size_t size)
{
	return OK;
}

static ze_result_t allocate(ze_context_handle_t context, size_t size, size_t alignment,
			    ze_memory_type_t type, ze_device_handle_t device, void **start)
{
	ENTER();
	for (struct allocation *each = allocations; each < allocations + MAX_ALLOCATIONS; each++)
		if (!each->start &&
		    !posix_memalign(start, alignment < 4096 ? 4096 : alignment, size)) {
			*each = (struct allocation){ *start, size, type, device, context };
			context->objects++;
			return OK;
		}
	return ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY;
}

static ze_result_t allocate_device(ze_context_handle_t context,
				   const ze_device_mem_alloc_desc_t *description, size_t size,
				   size_t alignment, ze_device_handle_t device, void **start)
{
	return allocate(context, size, alignment, ZE_MEMORY_TYPE_DEVICE, device, start);
}

static ze_result_t allocate_host(ze_context_handle_t context,
				 const ze_host_mem_alloc_desc_t *description, size_t size,
				 size_t alignment, void **start)
{
	return allocate(context, size, alignment, ZE_MEMORY_TYPE_HOST, NULL, start);
}

static ze_result_t allocate_shared(ze_context_handle_t context,
				   const ze_device_mem_alloc_desc_t *on_device,
				   const ze_host_mem_alloc_desc_t *on_host, size_t size,
				   size_t alignment, ze_device_handle_t device, void **start)
{
	return allocate(context, size, alignment, ZE_MEMORY_TYPE_SHARED, device, start);
}

static struct allocation *around(const void *address)
{
	for (struct allocation *each = allocations; each < allocations + MAX_ALLOCATIONS; each++)
		if (each->start && (uintptr_t)address - (uintptr_t)each->start < each->size)
			return each;
	return NULL;
}

static ze_result_t release(ze_context_handle_t context, void *start)
{
	ENTER();

	struct allocation *found = around(start);

	if (!found)
		return ZE_RESULT_ERROR_INVALID_ARGUMENT;
	found->context->objects--;
	found->start = NULL;
	free(start);
	return OK;
}

static ze_result_t get_properties(ze_context_handle_t context, const void *address,
				  ze_memory_allocation_properties_t *properties,
				  ze_device_handle_t *device)
{
	ENTER();

	const struct allocation *found = around(address);

	properties->type = found ? found->type : ZE_MEMORY_TYPE_UNKNOWN;
	properties->pageSize = 4096;
	if (device)
		*device = found ? found->device : NULL;
	return OK;
}

/* Its pixels have four bytes. */
static ze_result_t create_image(ze_context_handle_t context, ze_device_handle_t device,
				const ze_image_desc_t *description, ze_image_handle_t *image)
{
	*image = memcpy(malloc(sizeof(*description)), description, sizeof(*description));
	return OK;
}

size_t image_bytes(ze_image_handle_t image, const ze_image_region_t *region)
{
	const ze_image_desc_t *whole = (const void *)image;

	return 4 * (region ? (size_t)region->width * region->height : whole->width * whole->height);
}

ze_result_t zeGetContextProcAddrTable(ze_api_version_t version, ze_context_dditable_t *pDdiTable)
{
	pDdiTable->pfnCreate = create_context;
	pDdiTable->pfnDestroy = destroy_context;
	pDdiTable->pfnMakeMemoryResident = make_resident;
	return OK;
}

ze_result_t zeGetMemProcAddrTable(ze_api_version_t version, ze_mem_dditable_t *pDdiTable)
{
	pDdiTable->pfnAllocDevice = allocate_device;
	pDdiTable->pfnAllocHost = allocate_host;
	pDdiTable->pfnAllocShared = allocate_shared;
	pDdiTable->pfnFree = release;
	pDdiTable->pfnGetAllocProperties = get_properties;
	return OK;
}

ze_result_t zeGetImageProcAddrTable(ze_api_version_t version, ze_image_dditable_t *pDdiTable)
{
	pDdiTable->pfnCreate = create_image;
	return OK;
}
