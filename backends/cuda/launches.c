/* A launch's stream, kernel and shape, from each of the launch functions. */
#include <stdlib.h>

#include "backends/cuda/cupti.h"
#include "utils/base/checked_copy.h"

#define MAX_DEVICES 1024

void cuda_launch(struct cuda_command *command, CUfunction function, unsigned grid_x,
		 unsigned grid_y, unsigned grid_z, unsigned block_x, unsigned block_y,
		 unsigned block_z)
{
	if (!command->counts)
		return;
	command->command.name = cuda_kernel_name(command->call->binding->runtime, function);
	command->command.kind = COMMAND_KERNEL;
	command->command.has_shape = true;
	command->command.shape =
		(struct launch_shape){ { grid_x, grid_y, grid_z }, { block_x, block_y, block_z } };
}

void cuda_configured_launch_begins(struct call *call, struct cuda_command *command,
				   CUfunction function, const CUlaunchConfig *config)
{
	CUlaunchConfig copy = { 0 };

	/* The driver has not yet accepted the pointer. */
	if (call->kept && !checked_copy(&copy, config, sizeof(copy)))
		*command = (struct cuda_command){ .call = call };
	else
		cuda_launch_begins(call, command, copy.hStream, function);
}

void cuda_configured_launch(struct cuda_command *command, CUfunction function,
			    const CUlaunchConfig *config)
{
	cuda_launch(command, function, config->gridDimX, config->gridDimY, config->gridDimZ,
		    config->blockDimX, config->blockDimY, config->blockDimZ);
}

void cuda_launches_begin(struct call *call, struct cuda_launches *launches,
			 const CUDA_LAUNCH_PARAMS *list, unsigned count)
{
	launches->commands =
		list && count <= MAX_DEVICES ? calloc(count, sizeof(struct cuda_command)) : NULL;
	launches->count = 0;
	while (launches->commands && launches->count < count) {
		struct cuda_command *command = &launches->commands[launches->count];
		CUDA_LAUNCH_PARAMS copy;

		if (!checked_copy(&copy, list + launches->count, sizeof(copy)))
			return;
		cuda_launch_begins(call, command, copy.hStream, copy.function);
		/* CUPTI sees one call,
		 * so the records of all its kernels answer the last command. */
		if (++launches->count < count && command->uses_cupti) {
			cupti_expect_call(NULL);
			command->counts = false;
		}
	}
}

void cuda_launches_end(struct cuda_launches *launches, const CUDA_LAUNCH_PARAMS *list)
{
	for (unsigned i = 0; i < launches->count; i++)
		cuda_command_accepted(&launches->commands[i]);
	for (unsigned i = 0; i < launches->count; i++) {
		const CUDA_LAUNCH_PARAMS *launch = &list[i];

		cuda_launch(&launches->commands[i], launch->function, launch->gridDimX,
			    launch->gridDimY, launch->gridDimZ, launch->blockDimX,
			    launch->blockDimY, launch->blockDimZ);
		cuda_command_ends(&launches->commands[i]);
	}
	free(launches->commands);
}

void cuda_launches_failed(struct cuda_launches *launches)
{
	for (unsigned i = 0; i < launches->count; i++)
		cuda_command_failed(&launches->commands[i]);
	free(launches->commands);
}
