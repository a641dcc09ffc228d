/* A launch's name and shape. */
#include <stdlib.h>
#include <string.h>

#include "backends/ze/hooks.h"
#include "utils/base/handle_map.h"
#include "utils/base/lock.h"
#include "utils/device/kernel_names.h"

struct group_size {
	uint32_t x, y, z;
};

static struct handle_map group_sizes;

void ze_group_size_set(ze_kernel_handle_t kernel, uint32_t x, uint32_t y, uint32_t z)
{
	tracer_lock();

	struct group_size *size =
		handle_map_get_or_make(&group_sizes, (uintptr_t)kernel, sizeof(*size));

	if (size)
		*size = (struct group_size){ x, y, z };
	tracer_unlock();
}

void ze_kernel_ends(ze_kernel_handle_t kernel)
{
	tracer_lock();
	free(handle_map_remove(&group_sizes, (uintptr_t)kernel));
	kernel_names_forget(kernel);
	tracer_unlock();
}

static struct name *ask_for_name(struct runtime *runtime, void *kernel)
{
	__typeof__(&zeKernelGetName) query = ZE(runtime, zeKernelGetName);
	size_t size = 0;

	if (!query || query(kernel, &size, NULL))
		return NULL;

	char *text = calloc(1, size + 1);
	struct name *name = text && !query(kernel, &size, text) ? name_intern(text) : NULL;

	free(text);
	return name;
}

static struct group_size group_size_of(ze_kernel_handle_t kernel, const void *given)
{
	struct group_size size = { 0, 0, 0 };

	if (given)
		return *(struct group_size *)memcpy(&size, given, sizeof(size));
	tracer_lock();

	const struct group_size *set = handle_map_get(&group_sizes, (uintptr_t)kernel);

	size = set ? *set : size;
	tracer_unlock();
	return size;
}

void ze_launch(struct ze_command *command, ze_kernel_handle_t kernel,
	       const ze_group_count_t *groups, const void *size)
{
	struct command *described = &command->description.command;

	if (!command->counts || !session->device_timing)
		return;

	struct group_size local = group_size_of(kernel, size);
	ze_group_count_t global = groups ? *groups : (ze_group_count_t){ 0, 0, 0 };

	described->name = kernel_name(command->call->binding->runtime, kernel, ask_for_name);
	described->has_shape = true;
	described->shape = (struct launch_shape){ { global.groupCountX, global.groupCountY,
						    global.groupCountZ },
						  { local.x, local.y, local.z } };
}
