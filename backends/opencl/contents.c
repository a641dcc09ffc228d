/* For --hash-transfers: where a transfer's data is, on both sides. The runtime has not checked the
 * arguments yet, so only objects that it is known to have made are asked about. */
#include <stdlib.h>

#include "backends/opencl/queues.h"
#include "utils/base/checked_copy.h"
#include "utils/base/handle_map.h"
#include "utils/base/lock.h"

/* The mappings that were made for writing, by their addresses. Under the tracer's lock. */
static struct handle_map writable_mappings;

struct reading {
	struct runtime *runtime;
	cl_command_queue queue;
	cl_mem buffer;
	cl_event event;
};

static uint64_t number_of(const struct call *call, cl_mem object)
{
	return call_is_hashed(call) ? device_memory_number(&opencl_backend, (uintptr_t)object) : 0;
}

static cl_int status_of(const struct reading *reading)
{
	cl_int status;
	cl_int error = OPENCL(reading->runtime, clGetEventInfo)(
		reading->event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof(status), &status, NULL);

	return error ? error : status;
}

static bool has_ended(const void *reading)
{
	return status_of(reading) <= CL_COMPLETE;
}

/* A runtime may tell the application's callback of a read that it refuses. */
static bool host_may_read(const struct reading *reading)
{
	__typeof__(&clGetMemObjectInfo) query = OPENCL(reading->runtime, clGetMemObjectInfo);
	cl_mem_flags flags;

	return query && !query(reading->buffer, CL_MEM_FLAGS, sizeof(flags), &flags, NULL) &&
	       !(flags & (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS));
}

static enum read_result read_buffer(const void *context, const struct device_place *place, void *to)
{
	struct reading reading = *(const struct reading *)context;
	struct runtime *runtime = reading.runtime;
	__typeof__(&clEnqueueReadBuffer) enqueue = OPENCL(runtime, clEnqueueReadBuffer);
	__typeof__(&clFlush) flush = OPENCL(runtime, clFlush);
	enum read_result result = READ_ABANDONED;

	if (!enqueue || !flush || !host_may_read(&reading) ||
	    enqueue(reading.queue, reading.buffer, CL_FALSE, place->offset, place->length, to, 0,
		    NULL, &reading.event))
		return READ_FAILED;
	flush(reading.queue);
	if (transfer_hashes_wait_until(has_ended, &reading))
		result = status_of(&reading) == CL_COMPLETE ? READ_DONE : READ_FAILED;
	OPENCL(runtime, clReleaseEvent)(reading.event);
	return result;
}

void opencl_hash_buffer(const struct call *call, enum direction direction, cl_command_queue queue,
			cl_mem buffer, size_t offset, size_t bytes, const void *host)
{
	uint64_t object = number_of(call, buffer);
	const struct opencl_queue *known = object ? opencl_queue_find(queue) : NULL;
	/* A queue has its device once a command was timed, so the runtime has events. Out of order,
	 * a read could overtake the kernels before it. */
	bool can_read = known && known->device && !known->pending.out_of_order;

	if (object)
		transfer_hashes_add(
			&(struct host_transfer){ direction,
						 { (uintptr_t)host, extent_of_bytes(bytes) },
						 { object, offset, bytes, 0 } },
			can_read ? read_buffer : NULL,
			&(struct reading){ call->binding->runtime, queue, buffer, NULL });
}

static bool copy_three(uint64_t to[3], const size_t *from)
{
	return checked_copy(to, from, 3 * sizeof(*from));
}

void opencl_hash_rectangle(const struct call *call, enum direction direction, cl_mem buffer,
			   const size_t *buffer_origin, const size_t *host_origin,
			   const size_t *region, size_t buffer_row_pitch, size_t buffer_layer_pitch,
			   size_t host_row_pitch, size_t host_layer_pitch, const void *host)
{
	uint64_t object = number_of(call, buffer);
	uint64_t there[3];
	uint64_t here[3];
	uint64_t size[3];

	if (!object || !copy_three(there, buffer_origin) || !copy_three(here, host_origin) ||
	    !copy_three(size, region))
		return;

	struct extent on_host = { size[0], size[1], size[2], host_row_pitch, host_layer_pitch };
	struct extent in_buffer = { size[0], size[1], size[2], buffer_row_pitch,
				    buffer_layer_pitch };
	uintptr_t start = (uintptr_t)host + extent_offset(&on_host, here[0], here[1], here[2]);
	uint64_t offset = extent_offset(&in_buffer, there[0], there[1], there[2]);

	transfer_hashes_add(&(struct host_transfer){ direction,
						     { start, on_host },
						     device_place_of(object, offset, &in_buffer) },
			    NULL, NULL);
}

/* Its direction is neither of the host's if the image or the region cannot be had. */
static struct host_transfer image_transfer(const struct call *call, enum direction direction,
					   cl_mem image, const size_t *origin, const size_t *region,
					   size_t row_pitch, size_t layer_pitch, const void *host)
{
	uint64_t object = number_of(call, image);
	uint64_t start[3];
	uint64_t size[3];

	if (!object || !copy_three(start, origin) || !copy_three(size, region))
		return (struct host_transfer){ .direction = DIRECTION_OTHER };

	struct extent extent = { opencl_region_bytes(call, image, (size_t[]){ size[0], 1, 1 }),
				 size[1], size[2], row_pitch, layer_pitch };

	return (struct host_transfer){ direction,
				       { (uintptr_t)host, extent },
				       device_place_in_image(object, start, &extent) };
}

void opencl_hash_image(const struct call *call, enum direction direction, cl_mem image,
		       const size_t *origin, const size_t *region, size_t row_pitch,
		       size_t layer_pitch, const void *host)
{
	if (!call_is_hashed(call))
		return;

	struct host_transfer transfer = image_transfer(call, direction, image, origin, region,
						       row_pitch, layer_pitch, host);

	transfer_hashes_add(&transfer, NULL, NULL);
}

void opencl_hash_pointers(const struct call *call, const void *source, const void *destination,
			  size_t bytes)
{
	if (!call_is_hashed(call))
		return;

	struct host_transfer transfer =
		transfer_between(allocations_direction(source, destination), (uintptr_t)source,
				 (uintptr_t)destination, bytes);

	transfer_hashes_add(&transfer, NULL, NULL);
}

static void hash_map(cl_map_flags flags, const struct host_transfer *download)
{
	if (!(flags & CL_MAP_WRITE_INVALIDATE_REGION))
		transfer_hashes_add(download, NULL, NULL);
	if (flags == CL_MAP_READ || download->direction != DIRECTION_D2H)
		return;
	tracer_lock();

	struct host_transfer *upload =
		handle_map_get_or_make(&writable_mappings, download->host.start, sizeof(*upload));

	if (upload)
		*upload = (struct host_transfer){ DIRECTION_H2D, download->host, download->place };
	tracer_unlock();
}

void opencl_hash_map(const struct call *call, cl_map_flags flags, cl_mem buffer, size_t offset,
		     size_t bytes, const void *host)
{
	uint64_t object = number_of(call, buffer);

	if (object || (!buffer && call_is_hashed(call)))
		hash_map(flags, &(struct host_transfer){
					DIRECTION_D2H,
					{ (uintptr_t)host, extent_of_bytes(bytes) },
					{ object, buffer ? offset : (uintptr_t)host, bytes, 0 } });
}

void opencl_hash_image_map(const struct call *call, cl_map_flags flags, cl_mem image,
			   const size_t *origin, const size_t *region, const size_t *row_pitch,
			   const size_t *layer_pitch, const void *host)
{
	if (!call_is_hashed(call) || !row_pitch)
		return;

	struct host_transfer download =
		image_transfer(call, DIRECTION_D2H, image, origin, region, *row_pitch,
			       layer_pitch ? *layer_pitch : 0, host);

	hash_map(flags, &download);
}

void opencl_hash_unmap(const struct call *call, const void *host)
{
	if (!session_hashes_transfers)
		return;
	tracer_lock();

	struct host_transfer *upload = handle_map_remove(&writable_mappings, (uintptr_t)host);

	tracer_unlock();
	if (upload && call->kept)
		transfer_hashes_add(upload, NULL, NULL);
	free(upload);
}
