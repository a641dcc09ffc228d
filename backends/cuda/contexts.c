#include "backends/cuda/contexts.h"

#include "backends/cuda/accuracy.h"
#include "utils/base/forks.h"
#include "utils/base/lock.h"
#include "utils/device/devices.h"

static struct handle_map devices;
static struct handle_map contexts;
static struct cuda_context *all_contexts;
/* Changes whenever a handle may have come to mean another stream. */
static uint64_t stream_epoch = 1;
/* Only its address matters. The C library gives an ended thread's storage to a new one. */
static THREAD_LOCAL char this_thread;
static THREAD_LOCAL CUcontext current_at_last_wait;

struct cuda_context *cuda_contexts_first(void)
{
	return __atomic_load_n(&all_contexts, __ATOMIC_ACQUIRE);
}

struct cuda_saved_state cuda_enter_context(struct runtime *runtime, CUcontext context)
{
	struct cuda_saved_state saved = { runtime, CU_STREAM_CAPTURE_MODE_RELAXED, false, false };
	CUcontext current = NULL;

	saved.is_relaxed = !CUDA(runtime, cuThreadExchangeStreamCaptureMode)(&saved.capture_mode);
	if (context && !CUDA(runtime, cuCtxGetCurrent)(&current) && current != context)
		saved.has_pushed = !CUDA(runtime, cuCtxPushCurrent_v2)(context);
	return saved;
}

void cuda_leave_context(struct cuda_saved_state saved)
{
	CUcontext popped;

	if (saved.has_pushed)
		CUDA(saved.runtime, cuCtxPopCurrent_v2)(&popped);
	if (saved.is_relaxed)
		CUDA(saved.runtime, cuThreadExchangeStreamCaptureMode)(&saved.capture_mode);
}

struct cuda_device *cuda_device(CUdevice ordinal)
{
	tracer_lock();

	struct cuda_device *device =
		handle_map_get_or_make(&devices, (uintptr_t)(unsigned)ordinal + 1, sizeof(*device));

	tracer_unlock();
	return device;
}

struct device *cuda_named_device(struct runtime *runtime, CUdevice ordinal)
{
	struct cuda_device *device = cuda_device(ordinal);
	struct device *named = device ? __atomic_load_n(&device->device, __ATOMIC_ACQUIRE) : NULL;

	if (device && !named) {
		const void *handle = (const void *)(uintptr_t)ordinal;
		char name[256] = "";
		bool has_name = !CUDA(runtime, cuDeviceGetName)(name, sizeof(name) - 1, ordinal);

		named = device_of(handle, handle, has_name ? name : "unnamed device");
		tracer_lock();
		if (!device->device)
			__atomic_store_n(&device->device, named, __ATOMIC_RELEASE);
		tracer_unlock();
	}
	return named;
}

/* The contexts stay reachable, or a leak checker in the child would blame the application. */
static void reset_in_child(void)
{
	static struct cuda_context *volatile inherited __attribute__((unused));

	if (all_contexts)
		inherited = all_contexts;
	all_contexts = NULL;
	fork_abandon_map(&contexts);
	cuda_accuracy_reset_in_child();
}

/* Needs the tracer's lock. */
static struct cuda_context *context_with(CUcontext handle)
{
	struct cuda_context *context =
		handle_map_get_or_make(&contexts, (uintptr_t)handle, sizeof(*context));

	if (context && !context->handle) {
		context->handle = handle;
		context->next = all_contexts;
		pthread_mutex_init(&context->polling, NULL);
		__atomic_store_n(&all_contexts, context, __ATOMIC_RELEASE);
	}
	return context;
}

static NOT_INLINE struct cuda_context *register_context(struct runtime *runtime, CUcontext handle)
{
	static struct fork_part part = { .in_child = reset_in_child };
	struct cuda_saved_state saved = cuda_enter_context(runtime, handle);
	CUdevice ordinal;
	bool has_device =
		!CUDA(runtime, cuCtxGetDevice)(&ordinal) && cuda_named_device(runtime, ordinal);

	cuda_leave_context(saved);
	if (!has_device)
		return NULL;
	fork_add_part(&part);
	tracer_lock();

	struct cuda_context *context = context_with(handle);

	if (context && !context->runtime) {
		context->runtime = runtime;
		context->ordinal = ordinal;
		context->device = cuda_device(ordinal);
		/* Its pooled events must not outlive the library. */
		runtime->users++;
	}
	tracer_unlock();
	return context;
}

CUcontext cuda_current_context(struct runtime *runtime)
{
	CUcontext handle = NULL;

	return CUDA(runtime, cuCtxGetCurrent) && !CUDA(runtime, cuCtxGetCurrent)(&handle) ? handle
											  : NULL;
}

bool cuda_context_is_independent(CUcontext handle)
{
	tracer_lock();

	const struct cuda_context *context = handle_map_get(&contexts, (uintptr_t)handle);
	bool is = context && context->is_independent;

	tracer_unlock();
	return is;
}

void cuda_context_created(const CUcontext *handle)
{
	tracer_lock();

	struct cuda_context *context = context_with(*handle);

	if (context)
		context->is_independent = true;
	tracer_unlock();
}

void cuda_stream_destroyed(void)
{
	__atomic_fetch_add(&stream_epoch, 1, __ATOMIC_RELAXED);
}

void cuda_note_current_context(struct runtime *runtime)
{
	const struct cuda_context *first = cuda_contexts_first();

	if (first &&
	    (first->next ||
	     __atomic_load_n(&first->last_thread, __ATOMIC_RELAXED) != &this_thread) &&
	    CUDA(runtime, cuCtxGetCurrent))
		CUDA(runtime, cuCtxGetCurrent)(&current_at_last_wait);
}

/*
 * A call into a context can block while another thread is in cuMemFree there. If that waits for
 * work which this thread has yet to launch on its own device, as with NCCL, neither would go on.
 */
bool cuda_context_is_pollable_here(const struct cuda_context *context)
{
	return context->last_thread == &this_thread || context->handle == current_at_last_wait;
}

/* Needs the tracer's lock. */
static struct cuda_stream *stream_in(struct cuda_context *context, CUstream handle)
{
	const void *identity = handle == CU_STREAM_PER_THREAD ? queue_of_this_thread()
			       : handle == CU_STREAM_LEGACY   ? (void *)context->handle
							      : handle;
	struct cuda_stream *stream =
		handle_map_get_or_make(&context->streams, (uintptr_t)identity, sizeof(*stream));
	struct cuda_device *device = context->device;

	if (!stream)
		return NULL;
	if (unlikely(!stream->context)) {
		stream->context = context;
		stream->identity = identity;
		stream->next = context->all_streams;
		context->all_streams = stream;
		pthread_mutex_init(&stream->launching, NULL);
		if (handle == CU_STREAM_LEGACY)
			queue_name_as_default(identity);
	}
	__atomic_store_n(&context->last_thread, &this_thread, __ATOMIC_RELAXED);
	if (!device->first_stream)
		device->first_stream = stream;
	else if (device->first_stream != stream)
		__atomic_store_n(&device->has_several_streams, true, __ATOMIC_RELAXED);
	return stream;
}

static NOT_INLINE void ask_for_flags(struct runtime *runtime, struct cuda_stream *stream,
				     CUstream handle)
{
	unsigned flags = 0;

	__atomic_store_n(&stream->asked_in_epoch, __atomic_load_n(&stream_epoch, __ATOMIC_RELAXED),
			 __ATOMIC_RELAXED);
	if (CUDA(runtime, cuStreamGetFlags))
		CUDA(runtime, cuStreamGetFlags)(handle, &flags);
	__atomic_store_n(&stream->is_blocking, !(flags & CU_STREAM_NON_BLOCKING), __ATOMIC_RELAXED);
}

struct cuda_stream *cuda_stream(struct runtime *runtime, CUstream handle)
{
	CUcontext owner = NULL;

	if (CUDA(runtime, cuStreamGetCtx)(handle, &owner) || !owner)
		return NULL;
	tracer_lock();

	struct cuda_context *context = handle_map_get(&contexts, (uintptr_t)owner);

	if (unlikely(!context || !context->runtime)) {
		tracer_unlock();
		context = register_context(runtime, owner);
		tracer_lock();
	}

	struct cuda_stream *stream = context ? stream_in(context, handle) : NULL;

	tracer_unlock();
	if (stream && unlikely(__atomic_load_n(&stream->asked_in_epoch, __ATOMIC_RELAXED) !=
			       __atomic_load_n(&stream_epoch, __ATOMIC_RELAXED)))
		ask_for_flags(runtime, stream, handle);
	return stream;
}
