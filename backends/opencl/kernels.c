/* Names a launch after its kernel. */
#include <stdlib.h>

#include "backends/opencl/hooks.h"
#include "utils/base/handle_map.h"
#include "utils/base/lock.h"
#include "utils/record/names.h"

/* Filled at launch and emptied at release, so it does not matter how or when a kernel was made. */
static struct handle_map kernel_names;
static uint64_t releases;

static struct name *ask_runtime(struct runtime *runtime, cl_kernel kernel)
{
	__typeof__(&clGetKernelInfo) query = OPENCL(runtime, clGetKernelInfo);
	struct name *name = NULL;
	size_t size;

	if (!query || query(kernel, CL_KERNEL_FUNCTION_NAME, 0, NULL, &size))
		return NULL;

	char *text = calloc(1, size + 1);

	if (text && query(kernel, CL_KERNEL_FUNCTION_NAME, size, text, NULL) == CL_SUCCESS)
		name = name_intern(text);
	free(text);
	return name;
}

static struct name *look_up(struct runtime *runtime, cl_kernel kernel)
{
	tracer_lock();

	struct name *name = handle_map_get(&kernel_names, (uintptr_t)kernel);

	tracer_unlock();
	if (!name && (name = ask_runtime(runtime, kernel))) {
		tracer_lock();
		handle_map_put(&kernel_names, (uintptr_t)kernel, name);
		tracer_unlock();
	}
	return name;
}

/* A thread that launches one kernel again and again takes no lock for it. */
static struct name *kernel_name(struct runtime *runtime, cl_kernel kernel)
{
	static THREAD_LOCAL struct {
		cl_kernel kernel;
		uint64_t releases;
		struct name *name;
	} last;
	uint64_t releases_now = __atomic_load_n(&releases, __ATOMIC_RELAXED);

	if (last.kernel != kernel || last.releases != releases_now) {
		last.name = look_up(runtime, kernel);
		last.kernel = kernel;
		last.releases = releases_now;
	}
	return last.name;
}

void opencl_forget_kernel(cl_kernel kernel)
{
	tracer_lock();
	handle_map_remove(&kernel_names, (uintptr_t)kernel);
	__atomic_store_n(&releases, releases + 1, __ATOMIC_RELAXED);
	tracer_unlock();
}

static void copy_sizes(uint64_t to[3], const size_t *sizes, cl_uint dimensions)
{
	if (!sizes) {
		to[0] = to[1] = to[2] = 0;
		return;
	}
	to[0] = dimensions > 0 ? sizes[0] : 1;
	to[1] = dimensions > 1 ? sizes[1] : 1;
	to[2] = dimensions > 2 ? sizes[2] : 1;
}

void opencl_launch(struct opencl_command *command, cl_kernel kernel, cl_uint dimensions,
		   const size_t *global, const size_t *local)
{
	struct launch_shape *shape = &command->command.shape;

	if (!command->call->kept || !session->device_timing)
		return;
	command->command.name = kernel_name(command->call->binding->runtime, kernel);
	command->command.has_shape = true;
	copy_sizes(shape->global, global, dimensions);
	copy_sizes(shape->local, local, dimensions);
}

void opencl_task(struct opencl_command *command, cl_kernel kernel)
{
	const size_t one = 1;

	opencl_launch(command, kernel, 1, &one, &one);
}
