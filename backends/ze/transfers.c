/* The bytes and direction of a transfer. Arguments are read only after the driver accepted them. */
#include <stdlib.h>
#include <sys/param.h>

#include "backends/ze/lists.h"
#include "utils/base/handle_map.h"

struct image {
	unsigned pixel_size; /* 0 for a media format */
	struct extent whole;
};

static struct handle_map images;

void ze_allocated(void *const *start, size_t size)
{
	allocations_add(*start, size);
}

void ze_memory_opened(const struct call *call, ze_context_handle_t context, void *const *start)
{
	__typeof__(&zeMemGetAddressRange) query = ZE(call->binding->runtime, zeMemGetAddressRange);
	void *base;
	size_t size;

	if (query && !query(context, *start, &base, &size))
		allocations_add(base, size);
}

static unsigned pixel_size_of(ze_image_format_layout_t layout)
{
	static const unsigned char sizes[] = {
		[ZE_IMAGE_FORMAT_LAYOUT_8] = 1,
		[ZE_IMAGE_FORMAT_LAYOUT_16] = 2,
		[ZE_IMAGE_FORMAT_LAYOUT_32] = 4,
		[ZE_IMAGE_FORMAT_LAYOUT_8_8] = 2,
		[ZE_IMAGE_FORMAT_LAYOUT_8_8_8_8] = 4,
		[ZE_IMAGE_FORMAT_LAYOUT_16_16] = 4,
		[ZE_IMAGE_FORMAT_LAYOUT_16_16_16_16] = 8,
		[ZE_IMAGE_FORMAT_LAYOUT_32_32] = 8,
		[ZE_IMAGE_FORMAT_LAYOUT_32_32_32_32] = 16,
		[ZE_IMAGE_FORMAT_LAYOUT_10_10_10_2] = 4,
		[ZE_IMAGE_FORMAT_LAYOUT_11_11_10] = 4,
		[ZE_IMAGE_FORMAT_LAYOUT_5_6_5] = 2,
		[ZE_IMAGE_FORMAT_LAYOUT_5_5_5_1] = 2,
		[ZE_IMAGE_FORMAT_LAYOUT_4_4_4_4] = 2,
		/* Three channels of 8, 16 and 32 bits, which older headers lack. */
		[43] = 3,
		[44] = 6,
		[45] = 12,
	};

	return (unsigned)layout < COUNT_OF(sizes) ? sizes[layout] : 0;
}

static struct image measure(const ze_image_desc_t *description)
{
	ze_image_type_t type = description->type;
	unsigned pixel_size = pixel_size_of(description->format.layout);
	bool has_rows = type == ZE_IMAGE_TYPE_2D || type == ZE_IMAGE_TYPE_2DARRAY ||
			type == ZE_IMAGE_TYPE_3D;
	bool is_array = type == ZE_IMAGE_TYPE_1DARRAY || type == ZE_IMAGE_TYPE_2DARRAY;
	uint64_t layers = type == ZE_IMAGE_TYPE_3D ? description->depth
			  : is_array		   ? description->arraylevels
						   : 1;

	if (type == ZE_IMAGE_TYPE_BUFFER)
		return (struct image){ pixel_size, extent_of_bytes(description->width) };
	return (struct image){ pixel_size,
			       { .width = pixel_size * description->width,
				 .rows = has_rows ? description->height : 1,
				 .layers = MAX(layers, 1) } };
}

void ze_image_created(const ze_image_desc_t *description, const ze_image_handle_t *image)
{
	tracer_lock();

	struct image *known = handle_map_get_or_make(&images, (uintptr_t)*image, sizeof(*known));

	if (known)
		*known = measure(description);
	tracer_unlock();
}

void ze_image_allocated(const struct call *call, ze_context_handle_t context,
			ze_device_handle_t device, const ze_image_desc_t *description,
			const ze_image_handle_t *image)
{
	struct extent whole = measure(description).whole;

	ze_image_created(description, image);
	ze_memory_taken(call, context, device, image, extent_bytes(&whole));
}

void ze_image_ends(ze_image_handle_t image)
{
	tracer_lock();
	free(handle_map_remove(&images, (uintptr_t)image));
	tracer_unlock();
}

void ze_transfer(struct ze_command *command, enum direction direction, uint64_t bytes)
{
	command->description.kind = COMMAND_TRANSFER;
	command->description.direction = direction;
	command->description.bytes = bytes;
}

/* A device that shares the host's memory gains nothing from pinning. */
static void find_host_memory(struct ze_command *command, const void *host)
{
	struct command *transfer = &command->description;
	const struct ze_list *list = command->list;
	__typeof__(&zeMemGetAllocProperties) query =
		ZE(command->call->binding->runtime, zeMemGetAllocProperties);
	ze_memory_allocation_properties_t properties = {
		.stype = ZE_STRUCTURE_TYPE_MEMORY_ALLOCATION_PROPERTIES
	};

	if (is_large_host_transfer(transfer->direction, transfer->bytes) && list &&
	    !list->device->is_integrated && query &&
	    !query(list->context->handle, host, &properties, NULL))
		transfer->host_memory = properties.type == ZE_MEMORY_TYPE_UNKNOWN
						? HOST_MEMORY_PAGEABLE
						: HOST_MEMORY_PINNED;
}

void ze_copy(struct ze_command *command, const void *source, const void *destination,
	     uint64_t bytes)
{
	if (!command->counts)
		return;

	enum direction direction = allocations_direction(source, destination);

	ze_transfer(command, direction, bytes);
	find_host_memory(command, direction == DIRECTION_H2D ? source : destination);
}

void ze_copy_region(struct ze_command *command, const void *source, const void *destination,
		    const ze_copy_region_t *region)
{
	ze_copy(command, source, destination,
		(uint64_t)region->width * region->height * MAX(region->depth, 1));
}

static bool is_on_device(const void *address)
{
	return !address || allocations_size_around(address);
}

struct extent ze_image_extent(ze_image_handle_t image, const ze_image_region_t *region)
{
	tracer_lock();

	const struct image *known = handle_map_get(&images, (uintptr_t)image);
	struct image size = known ? *known : (struct image){ 0 };

	tracer_unlock();
	if (!region)
		return size.whole;
	return (struct extent){ .width = (uint64_t)size.pixel_size * region->width,
				.rows = MAX(region->height, 1),
				.layers = MAX(region->depth, 1) };
}

void ze_copy_image(struct ze_command *command, ze_image_handle_t image,
		   const ze_image_region_t *region, const void *source, const void *destination)
{
	if (!command->counts)
		return;

	struct extent extent = ze_image_extent(image, region);

	if (!ze_image_extent(image, &(ze_image_region_t){ .width = 1 }).width)
		name_remark(
			"the bytes of copies of Level Zero images with a media format are not counted");
	ze_transfer(command, direction_between(is_on_device(source), is_on_device(destination)),
		    extent_bytes(&extent));
	find_host_memory(command, source ? source : destination);
}
