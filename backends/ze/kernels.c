/* What a module is built from, and a launch's name and shape. */
#include <stdlib.h>

#include "backends/ze/hooks.h"
#include "utils/base/handle_map.h"
#include "utils/device/kernel_names.h"

static struct handle_map group_sizes;

/* Specialization constants and extensions come without their sizes, and so cannot be hashed. */
void ze_module_created(const struct call *call, ze_device_handle_t device,
		       const ze_module_desc_t *description, const ze_module_handle_t *handle)
{
	uint64_t hash = 0;

	if (!session_keeps_events)
		return;
	if (!description->pNext &&
	    !(description->pConstants && description->pConstants->numConstants))
		hash = build_hash_text(build_hash((uintptr_t)device, description->pInputModule,
						  description->inputSize),
				       description->pBuildFlags);
	build_remember(*handle, hash);
	program_built(call, hash, 0);
}

void ze_kernel_created(const struct call *call, ze_module_handle_t module,
		       const ze_kernel_desc_t *description)
{
	kernel_object_made(call, module, description->pKernelName);
}

void ze_group_size_set(ze_kernel_handle_t kernel, uint32_t x, uint32_t y, uint32_t z)
{
	ze_group_size_t *size =
		handle_map_get_or_make(&group_sizes, (uintptr_t)kernel, sizeof(*size));

	if (size)
		*size = (ze_group_size_t){ x, y, z };
}

void ze_kernel_ends(ze_kernel_handle_t kernel)
{
	free(handle_map_remove(&group_sizes, (uintptr_t)kernel));
	kernel_names_forget(kernel);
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

struct name *ze_kernel_name(const struct call *call, ze_kernel_handle_t kernel)
{
	return kernel_name(call->binding->runtime, kernel, ask_for_name);
}

/* Before the call, since another thread may set another size right after it. */
void ze_launch_begins(struct ze_command *command, ze_kernel_handle_t kernel)
{
	const ze_group_size_t *set = handle_map_get(&group_sizes, (uintptr_t)kernel);
	ze_group_size_t size = set ? *set : (ze_group_size_t){ 0, 0, 0 };

	command->description.kind = COMMAND_KERNEL;
	command->description.shape =
		(struct launch_shape){ { 0, 0, 0 },
				       { size.groupSizeX, size.groupSizeY, size.groupSizeZ } };
}

void ze_launch(struct ze_command *command, ze_kernel_handle_t kernel, const void *groups,
	       const void *size)
{
	struct command *described = &command->description;

	if (!command->counts || !session->device_timing)
		return;
	described->name = ze_kernel_name(command->call, kernel);
	described->has_shape = true;
	for (int i = 0; i < 3; i++) {
		described->shape.global[i] = groups ? ((const uint32_t *)groups)[i] : 0;
		if (size)
			described->shape.local[i] = ((const uint32_t *)size)[i];
	}
}
