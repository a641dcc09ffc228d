/*
 * What a launch's handle stands for. The driver is asked for its name at the first launch, since
 * libraries look up far more kernels than they run. Only for a driver that cannot be asked are the
 * looked-up names kept.
 */
#include <stdlib.h>
#include <string.h>

#include "backends/cuda/contexts.h"
#include "utils/base/lock.h"
#include "utils/device/kernel_names.h"
#include "utils/record/names.h"

struct kernel {
	bool is_library_kernel; /* known to be a CUkernel */
	char *text;

	CUcontext loaded_in;
	uint64_t loaded_in_epoch;
};

static struct handle_map kernels;
static bool has_library_kernels;
/* Changes whenever a handle may have come to mean another kernel. */
static uint64_t epoch = 1;

void cuda_forget_kernels(void)
{
	kernel_names_forget(NULL);
	cuda_dependence_forget_kernels();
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
		__atomic_store_n(&has_library_kernels, has_library_kernels || is_library_kernel,
				 __ATOMIC_RELAXED);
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

bool cuda_kernel_is_known(const void *handle)
{
	tracer_lock();

	bool is_known = handle && handle_map_get(&kernels, (uintptr_t)handle);

	tracer_unlock();
	return is_known;
}

void cuda_kernel_accepted(const void *handle)
{
	tracer_lock();
	if (handle)
		handle_map_get_or_make(&kernels, (uintptr_t)handle, sizeof(struct kernel));
	tracer_unlock();
}

static struct name *ask_for_name(struct runtime *runtime, void *handle)
{
	tracer_lock();

	const struct kernel *kernel = handle_map_get(&kernels, (uintptr_t)handle);
	bool is_library_kernel = kernel && kernel->is_library_kernel;
	struct name *name = kernel && kernel->text ? name_intern(kernel->text) : NULL;

	tracer_unlock();

	const char *text = ask_driver(runtime, handle, is_library_kernel);

	return text ? name_intern(text) : name;
}

struct name *cuda_kernel_name(struct runtime *runtime, void *handle)
{
	return kernel_name(runtime, handle, ask_for_name);
}

static bool is_first_use(void *handle, CUcontext context)
{
	if (!__atomic_load_n(&has_library_kernels, __ATOMIC_RELAXED))
		return false;
	tracer_lock();

	uint64_t now = __atomic_load_n(&epoch, __ATOMIC_RELAXED);
	struct kernel *kernel = handle_map_get(&kernels, (uintptr_t)handle);
	bool is_first = kernel && kernel->is_library_kernel &&
			(kernel->loaded_in != context || kernel->loaded_in_epoch != now);

	if (is_first) {
		kernel->loaded_in = context;
		kernel->loaded_in_epoch = now;
	}
	tracer_unlock();
	return is_first;
}

/* A library's kernel is loaded by its first launch,
 * which would put milliseconds between our events. */
uint64_t cuda_kernel_load(struct runtime *runtime, void *handle, CUcontext context)
{
	if (!is_first_use(handle, context) || !CUDA(runtime, cuKernelGetFunction))
		return 0;

	uint64_t start = session_ticks();
	struct cuda_saved_state saved = cuda_enter_context(runtime, context);
	CUfunction function;

	CUDA(runtime, cuKernelGetFunction)(&function, handle);
	cuda_leave_context(saved);
	return session_ticks() - start;
}
