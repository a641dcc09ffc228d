/*
 * Reads a context's events before it ends, and gives them up. That too is done before the call:
 * as soon as it returns, another thread may have a new context with the same handle.
 */
#include "backends/cuda/cupti.h"
#include "backends/cuda/locks.h"
#include "backends/cuda/timers.h"
#include "utils/base/forks.h"
#include "utils/base/lock.h"
#include "utils/device/drain.h"

/* One context, or with a NULL handle a primary one and the green contexts that end with it. */
struct closed_contexts {
	CUcontext handle;
	CUdevice ordinal;
};

static bool is_in(const struct closed_contexts *scope, const struct cuda_context *context)
{
	tracer_lock();

	bool is = context->runtime &&
		  (scope->handle ? context->handle == scope->handle
				 : context->ordinal == scope->ordinal && !context->is_independent);

	tracer_unlock();
	return is;
}

/* Returns whether nothing is left. */
static bool collect(struct cuda_context *context)
{
	tracer_lock();

	struct cuda_stream *first = context->all_streams;

	tracer_unlock();
	for (struct cuda_stream *stream = first; stream; stream = stream->next)
		pending_collect_queue(&stream->pending);
	cupti_collect();
	tracer_lock();

	bool is_done = !context->busy_timers && !context->cupti_calls;

	tracer_unlock();
	return is_done;
}

static bool is_drained(void *scope)
{
	bool drained = true;

	for (struct cuda_context *context = cuda_contexts_first(); context; context = context->next)
		if (is_in(scope, context))
			drained &= collect(context);
	return drained;
}

static size_t calls_awaited_in(const struct closed_contexts *scope)
{
	size_t count = 0;

	tracer_lock();
	for (struct cuda_context *context = cuda_contexts_first(); context; context = context->next)
		count += is_in(scope, context) ? context->cupti_calls : 0;
	tracer_unlock();
	return count;
}

static void close_contexts(struct closed_contexts scope, bool is_alive)
{
	if (is_alive) {
		drain_until(is_drained, &scope);
		cupti_flush_before_end(calls_awaited_in(&scope));
	}
	for (struct cuda_context *context = cuda_contexts_first(); context;
	     context = context->next) {
		if (!is_in(&scope, context))
			continue;
		cuda_lock(&context->polling, true);
		if (is_in(&scope, context))
			cuda_timers_free(context, is_alive);
		cuda_unlock(&context->polling);
		cupti_stop_awaiting(context);
		collect(context);
	}
	cuda_forget_kernels();
}

void cuda_context_ends(CUcontext handle)
{
	if (!handle)
		return;
	close_contexts((struct closed_contexts){ handle, 0 }, true);
	tracer_lock();
	for (struct cuda_context *context = cuda_contexts_first(); context; context = context->next)
		context->is_independent &= context->handle != handle;
	tracer_unlock();
}

#if CUDA_VERSION >= 12040
void cuda_green_context_ends(const struct call *call, CUgreenCtx green)
{
	__typeof__(&cuCtxFromGreenCtx) convert = CUDA(call->binding->runtime, cuCtxFromGreenCtx);
	CUcontext handle;

	if (green && convert && !convert(&handle, green))
		cuda_context_ends(handle);
}
#endif

/*
 * By device, held across each retain, release and reset. Otherwise no count could tell beforehand
 * which release is the last.
 */
static pthread_mutex_t primaries[64];

static void make_locks(void)
{
	for (unsigned i = 0; i < COUNT_OF(primaries); i++)
		primaries[i] = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
}

static void prepare_locks(void)
{
	static struct fork_part part = { .in_child = make_locks };

	make_locks();
	fork_add_part(&part);
}

void cuda_primary_call_begins(CUdevice ordinal)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, prepare_locks);
	cuda_lock(&primaries[(unsigned)ordinal % COUNT_OF(primaries)], false);
}

void cuda_primary_ends(CUdevice ordinal)
{
	close_contexts((struct closed_contexts){ NULL, ordinal }, true);
}

void cuda_primary_may_end(CUdevice ordinal)
{
	struct cuda_device *device = cuda_device(ordinal);

	if (device && device->primary_references <= 1)
		cuda_primary_ends(ordinal);
}

/* References can also be taken unseen, and a reset may drop them, so the driver is asked. */
void cuda_primary_changed(const struct call *call, CUdevice ordinal, int references)
{
	__typeof__(&cuDevicePrimaryCtxGetState) query =
		CUDA(call->binding->runtime, cuDevicePrimaryCtxGetState);
	struct cuda_device *device = cuda_device(ordinal);
	unsigned flags;
	int is_active;

	if (!device)
		return;
	device->primary_references += references;
	if (!references)
		device_memory_end_context(&cuda_backend, device->device);
	if (references > 0 || !query || query(ordinal, &flags, &is_active))
		return;
	if (!is_active || device->primary_references < 1)
		device->primary_references = is_active;
	if (!is_active) {
		close_contexts((struct closed_contexts){ NULL, ordinal }, false);
		device_memory_end_context(&cuda_backend, device->device);
	}
}

void cuda_primary_call_ends(CUdevice ordinal)
{
	cuda_unlock(&primaries[(unsigned)ordinal % COUNT_OF(primaries)]);
}
