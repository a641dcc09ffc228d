/*
 * What a launch's handle stands for. The driver is asked for its name at the first launch, since
 * libraries look up far more kernels than they run. Only for a driver that cannot be asked are the
 * looked-up names kept.
 */
#include <stdlib.h>
#include <string.h>

#include "backends/cuda/contexts.h"
#include "utils/base/handle_map.h"
#include "utils/base/lock.h"
#include "utils/record/names.h"

struct kernel {
	bool is_library_kernel; /* known to be a CUkernel */
	char *text;
	struct name *name;
	uint64_t named_in_epoch;
	CUcontext loaded_in;
	uint64_t loaded_in_epoch;
};

static struct handle_map kernels;
/* Changes whenever a handle may have come to mean another kernel. */
static uint64_t epoch = 1;

void cuda_forget_names(void)
{
	__atomic_fetch_add(&epoch, 1, __ATOMIC_RELAXED);
}

#if CUDA_VERSION >= 12030
static bool can_ask(const struct runtime *runtime)
{
	return CUDA(runtime, cuFuncGetName) && CUDA(runtime, cuKernelGetName);
}

static const char *ask_driver(struct runtime *runtime, void *handle, bool is_library_kernel)
{
	const char *text;

	if (!can_ask(runtime))
		return NULL;
	if (!is_library_kernel && !CUDA(runtime, cuFuncGetName)(&text, handle))
		return text;
	return CUDA(runtime, cuKernelGetName)(&text, handle) ? NULL : text;
}
#else
#define can_ask(runtime) ((void)(runtime), false)
#define ask_driver(runtime, handle, is_library_kernel) \
	((void)(runtime), (void)(is_library_kernel), NULL)
#endif

static void remember(const void *handle, bool is_library_kernel, const char *text)
{
	tracer_lock();

	struct kernel *kernel =
		handle ? handle_map_get_or_make(&kernels, (uintptr_t)handle, sizeof(*kernel))
		       : NULL;

	if (kernel) {
		char *copy = text ? strdup(text) : NULL;

		free(kernel->text);
		kernel->text = copy;
		kernel->is_library_kernel = is_library_kernel;
	}
	tracer_unlock();
}

void cuda_function_found(const struct call *call, const CUfunction *function, const char *name)
{
	remember(*function, false, can_ask(call->binding->runtime) ? NULL : name);
}

void cuda_kernel_found(const struct call *call, const CUkernel *kernel, const char *name)
{
	remember(*kernel, true, can_ask(call->binding->runtime) ? NULL : name);
}

void cuda_function_derived(const CUfunction *function, CUkernel kernel)
{
	tracer_lock();

	const struct kernel *original = handle_map_get(&kernels, (uintptr_t)kernel);

	if ((void *)*function != kernel)
		remember(*function, false, original ? original->text : NULL);
	tracer_unlock();
}

static NOT_INLINE struct name *ask_for_name(struct runtime *runtime, void *handle, uint64_t now)
{
	tracer_lock();

	struct kernel *kernel =
		handle ? handle_map_get_or_make(&kernels, (uintptr_t)handle, sizeof(*kernel))
		       : NULL;

	if (kernel && kernel->named_in_epoch != now) {
		bool is_library_kernel = kernel->is_library_kernel;

		tracer_unlock();

		const char *text = ask_driver(runtime, handle, is_library_kernel);

		tracer_lock();
		text = text ? text : kernel->text;
		kernel->name = text ? name_intern(text) : NULL;
		kernel->named_in_epoch = now;
	}

	struct name *name = kernel ? kernel->name : NULL;

	tracer_unlock();
	return name;
}

/* A thread that launches one kernel again and again takes no lock for it. */
static THREAD_LOCAL struct {
	void *handle;
	uint64_t epoch;
	struct name *name;
	CUcontext loaded_in;
} last;

static void make_last(void *handle)
{
	uint64_t now = __atomic_load_n(&epoch, __ATOMIC_RELAXED);

	if (last.handle != handle || last.epoch != now)
		last = (__typeof__(last)){ handle, now, NULL, NULL };
}

struct name *cuda_kernel_name(struct runtime *runtime, void *handle)
{
	make_last(handle);
	if (!last.name)
		last.name = ask_for_name(runtime, handle, last.epoch);
	return last.name;
}

static bool is_first_use(void *handle, CUcontext context)
{
	tracer_lock();

	struct kernel *kernel = handle_map_get(&kernels, (uintptr_t)handle);
	bool is_first = kernel && kernel->is_library_kernel &&
			(kernel->loaded_in != context || kernel->loaded_in_epoch != last.epoch);

	if (is_first) {
		kernel->loaded_in = context;
		kernel->loaded_in_epoch = last.epoch;
	}
	if (kernel && kernel->named_in_epoch == last.epoch)
		last.name = kernel->name;
	tracer_unlock();
	return is_first;
}

/* A library's kernel is loaded by its first launch, which would put milliseconds between our
 * events. */
uint64_t cuda_kernel_load(struct runtime *runtime, void *handle, CUcontext context)
{
	make_last(handle);
	if (last.loaded_in == context)
		return 0;
	last.loaded_in = context;
	if (!is_first_use(handle, context) || !CUDA(runtime, cuKernelGetFunction))
		return 0;

	uint64_t start = session_ticks();
	struct cuda_visit visit = cuda_visit_begin(runtime, context);
	CUfunction function;

	CUDA(runtime, cuKernelGetFunction)(&function, handle);
	cuda_visit_end(visit);
	return session_ticks() - start;
}
