/* The bytes and direction of a transfer.
 * Arguments are read only after the runtime accepted them. */
#include "backends/opencl/hooks.h"

uint64_t opencl_region_bytes(const struct call *call, cl_mem image, const size_t *region)
{
	__typeof__(&clGetImageInfo) query = OPENCL(call->binding->runtime, clGetImageInfo);
	size_t element = 1;

	if (!region || (image && (!query || query(image, CL_IMAGE_ELEMENT_SIZE, sizeof(element),
						  &element, NULL))))
		return 0;
	return (uint64_t)element * region[0] * region[1] * region[2];
}

void opencl_transfer(struct opencl_command *command, enum direction direction, uint64_t bytes)
{
	command->command.kind = COMMAND_TRANSFER;
	command->command.bytes = bytes;
	command->command.direction = direction;
}

void opencl_transfer_region(struct opencl_command *command, enum direction direction, cl_mem image,
			    const size_t *region)
{
	if (command->call->kept)
		opencl_transfer(command, direction,
				opencl_region_bytes(command->call, image, region));
}

void opencl_copy_pointers(struct opencl_command *command, const void *source,
			  const void *destination, size_t bytes)
{
	if (command->call->kept)
		opencl_transfer(command, allocations_direction(source, destination), bytes);
}

static bool migration_counts(const struct opencl_command *command, cl_mem_migration_flags flags)
{
	return command->call->kept && !(flags & CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED);
}

static void migrate(struct opencl_command *command, cl_mem_migration_flags flags, uint64_t bytes)
{
	opencl_transfer(command, flags & CL_MIGRATE_MEM_OBJECT_HOST ? DIRECTION_D2H : DIRECTION_H2D,
			bytes);
}

void opencl_migrate_objects(struct opencl_command *command, cl_mem_migration_flags flags,
			    cl_uint count, const cl_mem *objects)
{
	__typeof__(&clGetMemObjectInfo) query =
		OPENCL(command->call->binding->runtime, clGetMemObjectInfo);
	uint64_t bytes = 0;

	if (!migration_counts(command, flags) || !query)
		return;
	for (cl_uint i = 0; i < count; i++) {
		size_t size;

		if (query(objects[i], CL_MEM_SIZE, sizeof(size), &size, NULL) == CL_SUCCESS)
			bytes += size;
	}
	migrate(command, flags, bytes);
}

void opencl_migrate_pointers(struct opencl_command *command, cl_mem_migration_flags flags,
			     cl_uint count, const void **pointers, const size_t *sizes)
{
	uint64_t bytes = 0;

	if (!migration_counts(command, flags))
		return;
	/* A size of zero means the whole allocation. */
	for (cl_uint i = 0; i < count; i++)
		bytes += sizes && sizes[i] ? sizes[i] : allocations_size_around(pointers[i]);
	migrate(command, flags, bytes);
}

void opencl_migrate_range(struct opencl_command *command, cl_mem_migration_flags flags,
			  const void *pointer, size_t bytes)
{
	opencl_migrate_pointers(command, flags, 1, &pointer, &bytes);
}

static bool has_memory_of_its_own(struct runtime *runtime, cl_command_queue queue)
{
	__typeof__(&clGetCommandQueueInfo) about_queue = OPENCL(runtime, clGetCommandQueueInfo);
	__typeof__(&clGetDeviceInfo) about_device = OPENCL(runtime, clGetDeviceInfo);
	cl_device_id id;
	cl_bool is_unified;

	return about_queue && about_device &&
	       !about_queue(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &id, NULL) &&
	       !about_device(id, CL_DEVICE_HOST_UNIFIED_MEMORY, sizeof(is_unified), &is_unified,
			     NULL) &&
	       !is_unified;
}

/* OpenCL cannot be asked. A mapped buffer and Intel's host memory are what runtimes pin. */
void opencl_find_host_memory(struct opencl_command *command, cl_command_queue queue,
			     const void *source, const void *destination)
{
	struct command *transfer = &command->command;

	if (!command->call->kept || !is_large_host_transfer(transfer->direction, transfer->bytes) ||
	    !has_memory_of_its_own(command->call->binding->runtime, queue))
		return;
	transfer->host_memory =
		allocations_is_pinned(transfer->direction == DIRECTION_H2D ? source : destination)
			? HOST_MEMORY_PINNED
			: HOST_MEMORY_PAGEABLE;
}
