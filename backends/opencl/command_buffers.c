/* Adds up the transfers recorded in a command buffer, and counts them at each execution. */
#include "backends/opencl/hooks.h"
#include "utils/base/handle_map.h"
#include "utils/base/lock.h"

/* The next command buffer at the same address takes it over. */
struct recorded {
	uint64_t bytes[DIRECTION_COUNT];
};

static struct handle_map buffers;

static struct recorded recorded_in(const void *buffer)
{
	tracer_lock();

	const struct recorded *known = handle_map_get(&buffers, (uintptr_t)buffer);
	struct recorded copy = known ? *known : (struct recorded){ { 0 } };

	tracer_unlock();
	return copy;
}

void opencl_command_buffer_created(const void *buffer, const void *original)
{
	tracer_lock();

	struct recorded *recorded =
		handle_map_get_or_make(&buffers, (uintptr_t)buffer, sizeof(*recorded));

	if (recorded)
		*recorded = recorded_in(original);
	tracer_unlock();
}

void opencl_record(const void *buffer, enum direction direction, uint64_t bytes)
{
	tracer_lock();

	struct recorded *recorded = handle_map_get(&buffers, (uintptr_t)buffer);

	if (recorded)
		recorded->bytes[direction] += bytes;
	tracer_unlock();
}

void opencl_record_region(const struct call *call, const void *buffer, enum direction direction,
			  cl_mem image, const size_t *region)
{
	opencl_record(buffer, direction, opencl_region_bytes(call, image, region));
}

void opencl_record_copy_pointers(const void *buffer, const void *source, const void *destination,
				 size_t bytes)
{
	opencl_record(buffer, allocations_direction(source, destination), bytes);
}

/* One transfer for each direction in which the buffer moves data. */
void opencl_command_buffer_enqueued(struct opencl_command *command, const void *buffer)
{
	if (!command->call->kept)
		return;

	struct recorded recorded = recorded_in(buffer);
	struct command transfer = command->command;

	transfer.name = call_interned_name(command->call);
	for (transfer.direction = 0; transfer.direction < DIRECTION_COUNT; transfer.direction++)
		if (recorded.bytes[transfer.direction])
			command_count_traffic(&transfer, recorded.bytes[transfer.direction]);
}
