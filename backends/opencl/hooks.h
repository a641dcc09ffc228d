/* The hooks that spec.yaml names. */
#pragma once

#include "generated/opencl_functions.h"
#include "utils/device/allocations.h"
#include "utils/device/kernel_names.h"
#include "utils/intercept/call.h"
#include "utils/intercept/data_hooks.h"
#include "utils/intercept/filter_hooks.h"
#include "utils/intercept/memory_hooks.h"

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
void opencl_find_host_memory(struct opencl_command *command, cl_command_queue queue,
			     const void *source, const void *destination);

/* contents.c */

void opencl_hash_buffer(const struct call *call, enum direction direction, cl_command_queue queue,
			cl_mem buffer, size_t offset, size_t bytes, const void *host);
void opencl_hash_rectangle(const struct call *call, enum direction direction, cl_mem buffer,
			   const size_t *buffer_origin, const size_t *host_origin,
			   const size_t *region, size_t buffer_row_pitch, size_t buffer_layer_pitch,
			   size_t host_row_pitch, size_t host_layer_pitch, const void *host);
void opencl_hash_image(const struct call *call, enum direction direction, cl_mem image,
		       const size_t *origin, const size_t *region, size_t row_pitch,
		       size_t layer_pitch, const void *host);
void opencl_hash_pointers(const struct call *call, const void *source, const void *destination,
			  size_t bytes);
/* `buffer` is NULL for shared virtual memory. */
void opencl_hash_map(const struct call *call, cl_map_flags flags, cl_mem buffer, size_t offset,
		     size_t bytes, const void *host);
void opencl_hash_image_map(const struct call *call, cl_map_flags flags, cl_mem image,
			   const size_t *origin, const size_t *region, const size_t *row_pitch,
			   const size_t *layer_pitch, const void *host);
void opencl_hash_unmap(const struct call *call, const void *host);

static inline void opencl_hashed_command_ends(const struct opencl_command *command)
{
	hashed_call_ends(command->call, command->blocking);
}

/* programs.c */

void opencl_source_given(cl_program program, cl_uint count, const char **strings,
			 const size_t *lengths);
void opencl_binaries_given(cl_program program, cl_uint count, const unsigned char **binaries,
			   const size_t *lengths);
void opencl_intermediate_given(cl_program program, const void *code, size_t length);
void opencl_constant_given(cl_program program, cl_uint id, const void *value, size_t size);
void opencl_program_has_no_source(cl_program program);
void opencl_program_built(const struct call *call, cl_program program, cl_uint device_count,
			  const cl_device_id *devices, const char *options, cl_uint header_count,
			  const cl_program *headers);

/* memory.c */

void opencl_buffer_created(const struct call *call, cl_context context, const void *handle,
			   size_t bytes);
void opencl_view_created(const struct call *call, cl_mem view, cl_mem viewed);
/* For one whose size only the runtime knows, and that may be a view. */
void opencl_object_created(const struct call *call, cl_context context, cl_mem object);
void opencl_usm_allocated(const struct call *call, cl_context context, cl_device_id id,
			  const void *start, size_t bytes);
void opencl_freeing_all(const struct call *call, cl_uint count, void **pointers,
			const void *own_function);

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
