/*
 * A test fixture: an installable OpenCL driver with two platforms, whose commands do no work and
 * finish at once on a scripted clock. It ends the process when it is misused.
 *
 *   TEST_DRIVER_CLOCK_BITS     the clock has this width, and starts 10500 ns before its wrap
 *   TEST_DRIVER_NO_PROFILING   queues with profiling are refused
 */
#pragma once

#include "headers/opencl_api.h"
#include "integration_tests/helpers/check.h"

/* After the above, which sets the version. */
#include <CL/cl_icd.h>

/* Every handle. The loader needs its dispatch table first. */
struct object {
	const struct _cl_icd_dispatch *dispatch;
	struct object *
		parent; /* of a device its platform, of a queue its device, of an event its queue */
	unsigned references;
	cl_command_queue_properties properties;
	cl_ulong queued, start, end;
	char *name;
};

extern struct object platforms[2];

cl_int answer(const void *data, size_t data_size, size_t size, void *value, size_t *size_ret);
struct object *new_object(void *parent, cl_int *status);
cl_int run_command(cl_command_queue queue, cl_ulong ns, cl_event *event);

void dispatch_commands(struct _cl_icd_dispatch *dispatch);
void *extension_function(cl_platform_id platform, const char *name);
