/*
 * Reads a context's events before it ends, and gives them up. That too is done before the call:
 * as soon as it returns, another thread may have a new context with the same handle.
 */
#include "backends/cuda/cupti.h"
#include "backends/cuda/timers.h"
#include "utils/base/lock.h"
#include "utils/device/drain.h"

/* One context, or with a NULL handle all of a device's: green contexts end with their primary one.
 */
struct scope {
	CUcontext handle;
	CUdevice ordinal;
};

static bool is_in(const struct scope *scope, const struct cuda_context *context)
{
	tracer_lock();

	bool is = context->runtime && (scope->handle ? context->handle == scope->handle
						     : context->ordinal == scope->ordinal);

	tracer_unlock();
	return is;
}

static bool is_drained(void *scope)
{
	bool drained = true;

	cuda_waited(CUDA_SUCCESS);
	tracer_lock();
	for (struct cuda_context *context = cuda_contexts_first(); context; context = context->next)
		if (is_in(scope, context))
			drained &= !context->busy_timers && !context->cupti_calls;
	tracer_unlock();
	return drained;
}

static void give_up(struct scope scope, bool is_alive)
{
	if (is_alive)
		drain_until(is_drained, &scope);
	for (struct cuda_context *context = cuda_contexts_first(); context;
	     context = context->next) {
		pthread_mutex_lock(&context->polling);
		if (is_in(&scope, context))
			cuda_timers_give_up(context, is_alive);
		pthread_mutex_unlock(&context->polling);
	}
	cuda_forget_names();
	pending_harvest_backend(&cuda_backend);
}

void cuda_context_ends(CUcontext handle)
{
	if (handle)
		give_up((struct scope){ handle, 0 }, true);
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
 * Held across each retain, release and reset, which the driver too runs one at a time. Otherwise no
 * count could tell beforehand which release is the last.
 */
static pthread_mutex_t primaries = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

static void unlock_in_child(void)
{
	primaries = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
}

void cuda_primary_call_begins(void)
{
	static bool watches_forks;

	if (!__atomic_exchange_n(&watches_forks, true, __ATOMIC_RELAXED))
		pthread_atfork(NULL, NULL, unlock_in_child);
	pthread_mutex_lock(&primaries);
}

void cuda_primary_ends(CUdevice ordinal)
{
	give_up((struct scope){ NULL, ordinal }, true);
}

void cuda_primary_may_end(CUdevice ordinal)
{
	struct cuda_device *device = cuda_device(ordinal);

	if (device && device->primary_references <= 1)
		cuda_primary_ends(ordinal);
}

/* References can also be taken unseen, and a reset may drop them, so the driver has the last word.
 */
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
	if (references > 0 || !query || query(ordinal, &flags, &is_active))
		return;
	if (!is_active || device->primary_references < 1)
		device->primary_references = is_active;
	if (!is_active)
		give_up((struct scope){ NULL, ordinal }, false);
}

void cuda_primary_call_ends(void)
{
	pthread_mutex_unlock(&primaries);
}
