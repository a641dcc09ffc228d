/* The bytes and direction of a transfer. Arguments are read only after the driver accepted them. */
#include "backends/cuda/hooks.h"

/* Each copy of a batch is a transfer of its own, and the batch is one command. */
void cuda_transfer(struct cuda_command *command, enum direction direction, uint64_t bytes)
{
	struct command *whole = &command->command;
	struct command transfer;

	if (!command->counts)
		return;
	command_init(&transfer, &cuda_backend);
	transfer.name = call_interned_name(command->call);
	transfer.direction = direction;
	command_count_traffic(&transfer, bytes);
	whole->direction =
		!whole->bytes || whole->direction == direction ? direction : DIRECTION_OTHER;
	whole->bytes += bytes;
	whole->kind = COMMAND_TRANSFER;
}

/* 0 for memory that the driver does not know.
 * Unlike cuPointerGetAttribute, this fails for no address. */
static unsigned memory_type_at(const struct call *call, CUdeviceptr address)
{
	__typeof__(&cuPointerGetAttributes) query =
		CUDA(call->binding->runtime, cuPointerGetAttributes);
	CUpointer_attribute attribute = CU_POINTER_ATTRIBUTE_MEMORY_TYPE;
	unsigned type = 0;

	return query && !query(1, &attribute, (void *[]){ &type }, address) ? type : 0;
}

/* Managed memory counts as the device's. */
static bool is_on_device(const struct call *call, struct cuda_place place)
{
	if (place.type != CU_MEMORYTYPE_UNIFIED)
		return place.type != CU_MEMORYTYPE_HOST;

	unsigned type = memory_type_at(call, place.address);

	return type && type != CU_MEMORYTYPE_HOST;
}

enum direction cuda_direction(const struct call *call, struct cuda_place source,
			      struct cuda_place destination)
{
	return direction_between(is_on_device(call, source), is_on_device(call, destination));
}

/* For hashing, a small download's kind tells whether it is done already. */
void cuda_find_host_memory(struct cuda_command *command, const void *host)
{
	struct command *transfer = &command->command;

	if (command->counts &&
	    is_large_host_transfer(transfer->direction,
				   session_hashes_transfers ? LARGE_TRANSFER : transfer->bytes))
		transfer->host_memory = memory_type_at(command->call, (uintptr_t)host)
						? HOST_MEMORY_PINNED
						: HOST_MEMORY_PAGEABLE;
}

void cuda_expect_copy(struct call *call, CUdeviceptr source, CUdeviceptr destination, size_t bytes)
{
	const struct cuda_place from = { CU_MEMORYTYPE_UNIFIED, source };
	const struct cuda_place to = { CU_MEMORYTYPE_UNIFIED, destination };

	if (call->kept && scope_filters_transfers(&session->scope))
		filter_expect_transfer(call, cuda_direction(call, from, to), bytes);
}

void cuda_copy_between(struct cuda_command *command, struct cuda_place source,
		       struct cuda_place destination, uint64_t bytes)
{
	if (!command->counts)
		return;

	enum direction direction = cuda_direction(command->call, source, destination);
	CUdeviceptr host = direction == DIRECTION_H2D ? source.address : destination.address;

	cuda_transfer(command, direction, bytes);
	cuda_find_host_memory(command, (const void *)host);
}

void cuda_copy(struct cuda_command *command, CUdeviceptr source, CUdeviceptr destination,
	       size_t bytes)
{
	cuda_copy_between(command, (struct cuda_place){ CU_MEMORYTYPE_UNIFIED, source },
			  (struct cuda_place){ CU_MEMORYTYPE_UNIFIED, destination }, bytes);
}

void cuda_copy_batch(struct cuda_command *command, const CUdeviceptr *sources,
		     const CUdeviceptr *destinations, const size_t *sizes, size_t count)
{
	for (size_t i = 0; i < count && command->counts; i++)
		cuda_copy(command, sources[i], destinations[i], sizes[i]);
}

#if CUDA_VERSION >= 12080
/* 0 for a compressed, planar or packed format. */
static unsigned array_element_size(const struct cuda_command *command,
				   const CUmemcpy3DOperand *operand)
{
	__typeof__(&cuArray3DGetDescriptor_v2) query =
		CUDA(command->call->binding->runtime, cuArray3DGetDescriptor_v2);
	CUDA_ARRAY3D_DESCRIPTOR array;

	if (!query || query(&array, operand->op.array.array))
		return 0;

	unsigned size = cuda_element_size(array.Format, array.NumChannels);

	if (!size)
		name_remark(
			"the bytes of batched copies of CUDA arrays with a compressed, planar or packed format are not counted");
	return size;
}

static struct cuda_place place_of(const CUmemcpy3DOperand *operand)
{
	if (operand->type == CU_MEMCPY_OPERAND_TYPE_ARRAY)
		return (struct cuda_place){ CU_MEMORYTYPE_ARRAY, 0 };
	return (struct cuda_place){ CU_MEMORYTYPE_UNIFIED, operand->op.ptr.ptr };
}

void cuda_copy_3d_batch(struct cuda_command *command, const CUDA_MEMCPY3D_BATCH_OP *copies,
			size_t count)
{
	for (const CUDA_MEMCPY3D_BATCH_OP *copy = copies; copy < copies + count && command->counts;
	     copy++) {
		struct cuda_place source = place_of(&copy->src);
		struct cuda_place destination = place_of(&copy->dst);
		uint64_t size = source.type == CU_MEMORYTYPE_ARRAY
					? array_element_size(command, &copy->src)
				: destination.type == CU_MEMORYTYPE_ARRAY
					? array_element_size(command, &copy->dst)
					: 1;

		cuda_copy_between(command, source, destination,
				  size * copy->extent.width * copy->extent.height *
					  copy->extent.depth);
	}
}
#endif

void cuda_fill(struct cuda_command *command, unsigned element_size, size_t width, size_t height)
{
	cuda_transfer(command, DIRECTION_OTHER, (uint64_t)element_size * width * height);
}

void cuda_prefetch(struct cuda_command *command, CUdevice destination, size_t bytes)
{
	cuda_transfer(command, destination == CU_DEVICE_CPU ? DIRECTION_D2H : DIRECTION_H2D, bytes);
}

void cuda_prefetch_to(struct cuda_command *command, CUmemLocation destination, size_t bytes)
{
	cuda_prefetch(command,
		      destination.type == CU_MEM_LOCATION_TYPE_DEVICE ? destination.id
								      : CU_DEVICE_CPU,
		      bytes);
}

void cuda_prefetch_batch(struct cuda_command *command, const size_t *sizes, size_t count,
			 const CUmemLocation *destinations, const size_t *first_ranges,
			 size_t destination_count)
{
	for (size_t i = 0, current = 0; i < count && destination_count; i++) {
		while (current + 1 < destination_count && first_ranges[current + 1] <= i)
			current++;
		cuda_prefetch_to(command, destinations[current], sizes[i]);
	}
}
