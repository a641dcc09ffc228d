/* The hooks that spec.yaml names. */
#pragma once

#include "generated/opencl_functions.h"
#include "utils/device/allocations.h"
#include "utils/device/kernel_names.h"
#include "utils/intercept/call.h"
#include "utils/intercept/filter_hooks.h"

/* A runtime's own function, for the tracer's calls. NULL if the runtime lacks it. */
#define OPENCL(runtime, function) REAL(&(runtime)->functions[ID_##function], function)

/* queues.c */

cl_command_queue opencl_create_queue(const struct call *call, cl_context context,
				     cl_device_id device, cl_command_queue_properties properties,
				     cl_int *errcode_ret);
cl_command_queue opencl_create_queue_from_list(const struct call *call, cl_context context,
					       cl_device_id device, const cl_queue_properties *list,
					       cl_int *errcode_ret);
cl_int opencl_get_queue_info(const struct call *call, cl_command_queue handle,
			     cl_command_queue_info name, size_t size, void *value,
			     size_t *size_ret);
cl_int opencl_set_queue_property(const struct call *call, cl_command_queue handle,
				 cl_command_queue_properties properties, cl_bool enable,
				 cl_command_queue_properties *old_properties);

/* commands.c */

/* What a wrapper learns about its command, between opencl_command_begin() and _end(). */
struct opencl_command {
	const struct call *call;
	cl_event own_event;
	bool wants_timing;
	bool blocking;

	struct command command;
};

void opencl_command_begin(const struct call *call, struct opencl_command *command,
			  cl_event **event);
void opencl_marker_begin(const struct call *call, struct opencl_command *command);
void opencl_command_blocks(struct opencl_command *command, cl_bool blocking);
void opencl_command_end(struct opencl_command *command, cl_command_queue handle, cl_event *event);

/* waits.c */

void opencl_depends_on(size_t count);
void opencl_queue_waited(cl_command_queue handle);
void opencl_events_waited(cl_uint count, const cl_event *events);
void opencl_event_seen_complete(const struct call *call, cl_event event);
void opencl_event_status_seen(const struct call *call, cl_event event, cl_event_info name,
			      const void *value);
cl_int opencl_set_event_callback(const struct call *call, cl_event event, cl_int trigger,
				 void(CL_CALLBACK *callback)(cl_event, cl_int, void *), void *data);
void opencl_event_callback_begins(cl_event event, cl_int status);
void opencl_event_callback_ends(cl_int status);
void opencl_collect(void);

/* events.c */

void opencl_before_query(cl_uint name, cl_uint reference_count_name);
void opencl_hide_event_reference(cl_event event, cl_event_info name, void *value);
cl_int opencl_get_profiling_info(const struct call *call, cl_event event, cl_profiling_info name,
				 size_t size, void *value, size_t *size_ret);

/* kernels.c */

void opencl_launch(struct opencl_command *command, cl_kernel kernel, cl_uint dimensions,
		   const size_t *global, const size_t *local);
void opencl_task(struct opencl_command *command, cl_kernel kernel);

/* transfers.c */

/* `image` is NULL for a buffer, whose region is in bytes. */
uint64_t opencl_region_bytes(const struct call *call, cl_mem image, const size_t *region);
void opencl_transfer(struct opencl_command *command, enum direction direction, uint64_t bytes);
void opencl_transfer_region(struct opencl_command *command, enum direction direction, cl_mem image,
			    const size_t *region);
void opencl_copy_pointers(struct opencl_command *command, const void *source,
			  const void *destination, size_t bytes);
void opencl_migrate_objects(struct opencl_command *command, cl_mem_migration_flags flags,
			    cl_uint count, const cl_mem *objects);
void opencl_migrate_pointers(struct opencl_command *command, cl_mem_migration_flags flags,
			     cl_uint count, const void **pointers, const size_t *sizes);
void opencl_migrate_range(struct opencl_command *command, cl_mem_migration_flags flags,
			  const void *pointer, size_t bytes);
void opencl_freeing_all(cl_uint count, void **pointers);

/* mappings.c */

void opencl_map(struct opencl_command *command, cl_map_flags flags, const void *pointer,
		uint64_t bytes);
void opencl_map_image(struct opencl_command *command, cl_map_flags flags, const void *pointer,
		      cl_mem image, const size_t *region);
void opencl_unmap(struct opencl_command *command, const void *pointer);

/* command_buffers.c */

/* `original` is the buffer that it is a copy of, or NULL. */
void opencl_command_buffer_created(const void *buffer, const void *original);
void opencl_record(const void *buffer, enum direction direction, uint64_t bytes);
void opencl_record_region(const struct call *call, const void *buffer, enum direction direction,
			  cl_mem image, const size_t *region);
void opencl_record_copy_pointers(const void *buffer, const void *source, const void *destination,
				 size_t bytes);
void opencl_command_buffer_enqueued(struct opencl_command *command, const void *buffer);

/* extensions.c */

void opencl_wrap_extension(const struct call *call, cl_platform_id platform, const char *name,
			   void **function);
