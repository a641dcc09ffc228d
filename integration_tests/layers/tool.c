/*
 * A user's own OMPT tool, which prints what it is told. TOOL_KIND is "old" for OpenMP 5.0's
 * callbacks, or "declining" for one that registers its callbacks and then gives up.
 */
#include <omp-tools.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void target(ompt_target_t kind, ompt_scope_endpoint_t endpoint, int device,
		   ompt_data_t *task, ompt_data_t *target_task, ompt_data_t *region,
		   const void *code)
{
	static uint64_t regions;

	if (endpoint == ompt_scope_begin)
		region->value = ++regions;
	printf("tool: target %d %d on %d, number %lu\n", kind, endpoint, device, region->value);
}

static void data_op(ompt_scope_endpoint_t endpoint, ompt_data_t *target_task, ompt_data_t *region,
		    ompt_id_t *id, ompt_target_data_op_t kind, void *from, int from_device,
		    void *to, int to_device, size_t bytes, const void *code)
{
	printf("tool: data %d %d of %zu, %d to %d, in %lu\n", kind, endpoint, bytes, from_device,
	       to_device, region->value);
}

static void submit(ompt_scope_endpoint_t endpoint, ompt_data_t *region, ompt_id_t *id,
		   unsigned teams)
{
	printf("tool: submit %d of %u in %lu\n", endpoint, teams, region->value);
}

static ompt_id_t open_region;

static void old_target(ompt_target_t kind, ompt_scope_endpoint_t endpoint, int device,
		       ompt_data_t *task, ompt_id_t region, const void *code)
{
	if (endpoint == ompt_scope_begin)
		open_region = region;
	printf("tool: old target %d %d on %d, %d\n", kind, endpoint, device, region == open_region);
}

static void old_data_op(ompt_id_t region, ompt_id_t id, ompt_target_data_op_t kind, void *from,
			int from_device, void *to, int to_device, size_t bytes, const void *code)
{
	printf("tool: old data %d of %zu, %d %d\n", kind, bytes, region == open_region,
	       id > region);
}

static void old_submit(ompt_id_t region, ompt_id_t id, unsigned teams)
{
	printf("tool: old submit of %u, %d %d\n", teams, region == open_region, id > region);
}

static void device(int number, const char *type, ompt_device_t *handle,
		   ompt_function_lookup_t lookup, const char *documentation)
{
	printf("tool: device %d is %s\n", number, type);
}

static void thread(ompt_thread_t kind, ompt_data_t *data)
{
	printf("tool: thread %d\n", kind);
}

static int initialize(ompt_function_lookup_t lookup, int host, ompt_data_t *data)
{
	ompt_set_callback_t set = (ompt_set_callback_t)lookup("ompt_set_callback");
	const char *kind = getenv("TOOL_KIND") ?: "";

	printf("tool: initialized with %lu, %d\n", data->value,
	       set(ompt_callback_device_initialize, (ompt_callback_t)device));
	set(ompt_callback_thread_begin, (ompt_callback_t)thread);
	if (!strcmp(kind, "old")) {
		set(ompt_callback_target, (ompt_callback_t)old_target);
		set(ompt_callback_target_data_op, (ompt_callback_t)old_data_op);
		set(ompt_callback_target_submit, (ompt_callback_t)old_submit);
	} else {
		set(ompt_callback_target_emi, (ompt_callback_t)target);
		set(ompt_callback_target_data_op_emi, (ompt_callback_t)data_op);
		set(ompt_callback_target_submit_emi, (ompt_callback_t)submit);
	}
	return strcmp(kind, "declining") != 0;
}

static void finalize(ompt_data_t *data)
{
	printf("tool: finalized with %lu\n", data->value);
}

ompt_start_tool_result_t *ompt_start_tool(unsigned version, const char *runtime)
{
	static ompt_start_tool_result_t tool = { initialize, finalize, { .value = 42 } };

	printf("tool: started by %u\n", version);
	return &tool;
}
