/*
 * A map brings its region to the host, unless the region is to be overwritten. An unmap takes it
 * back, if it was mapped for writing; that call has no size, so mappings are remembered.
 */
#include <stdlib.h>

#include "backends/opencl/hooks.h"
#include "utils/base/handle_map.h"
#include "utils/base/lock.h"

/* One address may be mapped several times. */
struct mapping {
	struct mapping *earlier;
	uint64_t bytes;
	bool writable;
};

static struct handle_map mappings;

void opencl_map(struct opencl_command *command, cl_map_flags flags, const void *pointer,
		uint64_t bytes)
{
	struct mapping *mapping = malloc(sizeof(*mapping));

	if (!(flags & CL_MAP_WRITE_INVALIDATE_REGION))
		opencl_transfer(command, DIRECTION_D2H, bytes);
	if (!mapping)
		return;
	tracer_lock();
	*mapping = (struct mapping){ handle_map_get(&mappings, (uintptr_t)pointer), bytes,
				     flags != CL_MAP_READ };
	if (!handle_map_put(&mappings, (uintptr_t)pointer, mapping))
		free(mapping);
	tracer_unlock();
}

void opencl_map_image(struct opencl_command *command, cl_map_flags flags, const void *pointer,
		      cl_mem image, const size_t *region)
{
	opencl_map(command, flags, pointer, opencl_region_bytes(command->call, image, region));
}

void opencl_unmap(struct opencl_command *command, const void *pointer)
{
	tracer_lock();

	struct mapping *mapping = handle_map_remove(&mappings, (uintptr_t)pointer);

	if (mapping && mapping->earlier)
		handle_map_put(&mappings, (uintptr_t)pointer, mapping->earlier);
	tracer_unlock();
	if (mapping && mapping->writable)
		opencl_transfer(command, DIRECTION_H2D, mapping->bytes);
	free(mapping);
}
