/* Names a launch after its kernel. */
#include <stdlib.h>

#include "backends/opencl/hooks.h"
#include "utils/record/names.h"

static struct name *ask_runtime(struct runtime *runtime, void *kernel)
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
	command->command.name = kernel_name(command->call->binding->runtime, kernel, ask_runtime);
	command->command.kind = COMMAND_KERNEL;
	command->command.has_shape = true;
	copy_sizes(shape->global, global, dimensions);
	copy_sizes(shape->local, local, dimensions);
}

void opencl_task(struct opencl_command *command, cl_kernel kernel)
{
	const size_t one = 1;

	opencl_launch(command, kernel, 1, &one, &one);
}
