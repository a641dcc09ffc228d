/* For --hash-transfers: where a copy's data is, on both sides. The driver has not checked the
 * arguments yet. */
#include "backends/cuda/contexts.h"
#include "utils/base/checked_copy.h"

struct reading {
	struct runtime *runtime;
	CUstream stream;
};

static bool is_idle(const void *context)
{
	const struct reading *reading = context;

	return CUDA(reading->runtime, cuStreamQuery)(reading->stream) != CUDA_ERROR_NOT_READY;
}

/* A copy to pageable memory blocks, so it is made only once the stream is idle. */
static enum read_result read_memory(const void *context, const struct device_place *place, void *to)
{
	const struct reading *reading = context;
	struct runtime *runtime = reading->runtime;
	__typeof__(&cuMemcpyDtoHAsync_v2) copy = CUDA(runtime, cuMemcpyDtoHAsync_v2);
	__typeof__(&cuStreamSynchronize) wait = CUDA(runtime, cuStreamSynchronize);
	struct cuda_saved_state saved = cuda_enter_context(runtime, NULL);
	bool is_read = copy && wait && CUDA(runtime, cuStreamQuery) &&
		       transfer_hashes_wait_until(is_idle, reading) &&
		       !copy(to, place->offset, place->length, reading->stream) &&
		       !wait(reading->stream);

	cuda_leave_context(saved);
	return is_read ? READ_DONE : READ_FAILED;
}

/* A copy that is captured moves nothing now. */
static void add(const struct call *call, CUstream handle, const struct host_transfer *transfer)
{
	struct reading reading = { call->binding->runtime,
				   cuda_effective_stream(call->binding, handle) };

	if (cuda_stream_unless_capturing(call, handle))
		transfer_hashes_add(transfer, transfer->place.object ? NULL : read_memory,
				    &reading);
}

void cuda_hash_addresses(const struct call *call, CUstream handle, enum direction direction,
			 uintptr_t source, uintptr_t destination, size_t bytes)
{
	if (direction == DIRECTION_OTHER)
		direction =
			cuda_direction(call, (struct cuda_place){ CU_MEMORYTYPE_UNIFIED, source },
				       (struct cuda_place){ CU_MEMORYTYPE_UNIFIED, destination });

	struct host_transfer transfer = transfer_between(direction, source, destination, bytes);

	add(call, handle, &transfer);
}

/* A level of a larger array was not seen made, so its handle stands for it. */
static uint64_t object_of(CUarray array)
{
	uint64_t number = device_memory_number(&cuda_backend, (uintptr_t)array);

	return number ? number : (uintptr_t)array;
}

void cuda_hash_array(const struct call *call, CUstream handle, enum direction direction,
		     CUarray array, size_t offset, const void *host, size_t bytes)
{
	struct extent extent = extent_of_bytes(bytes);

	if (call_is_hashed(call))
		add(call, handle,
		    &(struct host_transfer){ direction,
					     { (uintptr_t)host, extent },
					     device_place_in_image(object_of(array),
								   (uint64_t[3]){ offset },
								   &extent) });
}

/* One end of a copy in two or three dimensions. */
struct copy_end {
	struct cuda_place place;
	CUarray array;
	uint64_t origin[3];
	struct extent extent;
};

#define COPY_END(copy, side)                                                              \
	((struct copy_end){ CUDA_PLACE(copy, side),                                       \
			    (copy)->side##Array,                                          \
			    { (copy)->side##XInBytes, (copy)->side##Y, (copy)->side##Z }, \
			    { (copy)->WidthInBytes, (copy)->Height, (copy)->Depth,        \
			      (copy)->side##Pitch, (copy)->side##Pitch * (copy)->side##Height } })

static uintptr_t first_address(const struct copy_end *end)
{
	return end->place.address +
	       extent_offset(&end->extent, end->origin[0], end->origin[1], end->origin[2]);
}

static void hash_layers(const struct call *call, CUstream handle, const CUDA_MEMCPY3D *copy)
{
	const struct copy_end source = COPY_END(copy, src);
	const struct copy_end destination = COPY_END(copy, dst);
	enum direction direction = cuda_direction(call, source.place, destination.place);
	const struct copy_end *host = direction == DIRECTION_H2D ? &source : &destination;
	const struct copy_end *device = direction == DIRECTION_H2D ? &destination : &source;
	struct device_place place =
		device->place.type == CU_MEMORYTYPE_ARRAY
			? device_place_in_image(object_of(device->array), device->origin,
						&device->extent)
			: device_place_of(0, first_address(device), &device->extent);

	add(call, handle,
	    &(struct host_transfer){ direction, { first_address(host), host->extent }, place });
}

void cuda_hash_3d(const struct call *call, CUstream handle, const CUDA_MEMCPY3D *given)
{
	CUDA_MEMCPY3D copy;

	if (call_is_hashed(call) && checked_copy(&copy, given, sizeof(copy)))
		hash_layers(call, handle, &copy);
}

#define SAME_END(side)                                                                           \
	.side##MemoryType = copy.side##MemoryType, .side##Device = copy.side##Device,            \
	.side##Host = copy.side##Host, .side##Array = copy.side##Array, .side##Y = copy.side##Y, \
	.side##XInBytes = copy.side##XInBytes, .side##Pitch = copy.side##Pitch

void cuda_hash_2d(const struct call *call, CUstream handle, const CUDA_MEMCPY2D *given)
{
	CUDA_MEMCPY2D copy;

	if (call_is_hashed(call) && checked_copy(&copy, given, sizeof(copy)))
		hash_layers(call, handle,
			    &(CUDA_MEMCPY3D){ SAME_END(src), SAME_END(dst),
					      .WidthInBytes = copy.WidthInBytes,
					      .Height = copy.Height, .Depth = 1 });
}

/* A copy to pageable memory is done when its call returns, whatever the function's name. */
void cuda_hashed_copy_ends(const struct cuda_command *command, bool is_synchronous)
{
	hashed_call_ends(command->call,
			 is_synchronous || (command->counts &&
					    command->command.host_memory == HOST_MEMORY_PAGEABLE));
}
