/* The names of threads, of CUDA's streams and of OpenCL's queues. */
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "backends/nvtx/nvtx.h"
#include "utils/record/queue_names.h"
#include "utils/record/thread_names.h"

enum {
	RESOURCE_THREAD = 0x10003,
	RESOURCE_POSIX_THREAD = 0x10004,
	RESOURCE_DRIVER_STREAM = 0x40003,
	RESOURCE_RUNTIME_STREAM = 0x50001,
	RESOURCE_OPENCL_QUEUE = 0x60003
};

enum { STREAM_DEFAULT, STREAM_LEGACY, STREAM_PER_THREAD };

struct nvtx_resource {
	uint16_t version;
	uint16_t size;
	int32_t type;
	uintptr_t identifier;
	int32_t message_type;
	const void *message;
};

/* Programs also pass pthread_self(), of which only the lower half arrives. */
void nvtx_name_thread(uint32_t id, const char *name)
{
	if (name)
		thread_name_give(
			id == (uint32_t)pthread_self() ? (uint32_t)syscall(SYS_gettid) : id, name);
}

void nvtx_name_thread_wide(uint32_t id, const wchar_t *name)
{
	struct nvtx_text room;

	nvtx_name_thread(id, nvtx_wide(&room, name));
}

void nvtx_name_stream(const void *stream, const char *name)
{
	if ((uintptr_t)stream == STREAM_PER_THREAD)
		stream = queue_of_this_thread();
	else if ((uintptr_t)stream <= STREAM_LEGACY)
		stream = DEFAULT_QUEUES;
	queue_name_set(stream, name);
}

void nvtx_name_stream_wide(const void *stream, const wchar_t *name)
{
	struct nvtx_text room;

	nvtx_name_stream(stream, nvtx_wide(&room, name));
}

/* Returns no handle, as with no tool: a name lasts as long as what it names. */
void *nvtx_create_resource(UNUSED const struct name *domain, const struct nvtx_resource *resource)
{
	struct nvtx_text room;

	if (!resource)
		return NULL;

	const char *name = nvtx_message(&room, resource->message_type, resource->message);

	if (resource->type == RESOURCE_THREAD ||
	    (resource->type == RESOURCE_POSIX_THREAD && resource->identifier == pthread_self()))
		nvtx_name_thread((uint32_t)resource->identifier, name);
	else if (resource->type == RESOURCE_DRIVER_STREAM ||
		 resource->type == RESOURCE_RUNTIME_STREAM ||
		 resource->type == RESOURCE_OPENCL_QUEUE)
		nvtx_name_stream((const void *)resource->identifier, name);
	return NULL;
}
