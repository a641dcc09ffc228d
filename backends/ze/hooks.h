/* The hooks that spec.yaml names, which also says which of them run under the lock. */
#pragma once

#include "generated/ze_functions.h"
#include "utils/base/lock.h"
#include "utils/device/allocations.h"
#include "utils/intercept/bound.h"
#include "utils/intercept/call.h"
#include "utils/intercept/data_hooks.h"
#include "utils/intercept/filter_hooks.h"
#include "utils/intercept/memory_hooks.h"

/* The loader's own function, for the tracer's calls. NULL if the loader lacks it. */
#define ZE(runtime, function) REAL(&(runtime)->functions[ID_##function], function)

/* Over all of the backend's records. It is held across calls into the driver that never wait. */
extern HIDDEN int ze_lock_state;
extern HIDDEN THREAD_LOCAL volatile unsigned ze_lock_depth;
#define ze_lock() lock_take(&ze_lock_state, &ze_lock_depth)
#define ze_unlock() lock_drop(&ze_lock_state, &ze_lock_depth)

/* How some descriptions start whose types older headers lack. */
struct ze_flags_description {
	ze_base_desc_t base;
	uint32_t flags;
};

/* devices.c */
void ze_subdevices_found(ze_device_handle_t parent, const uint32_t *count,
			 const ze_device_handle_t *subdevices);

/* contexts.c */
void ze_context_created(const struct call *call, ze_driver_handle_t driver);
void ze_context_ends(ze_context_handle_t handle);

/* application_events.c */
ze_result_t ze_create_pool(const struct call *call, ze_context_handle_t context,
			   const ze_event_pool_desc_t *description, uint32_t device_count,
			   ze_device_handle_t *devices, ze_event_pool_handle_t *handle);
void ze_hide_pool_flags(ze_event_pool_handle_t handle, ze_event_pool_flags_t *flags);
void ze_pool_ends(ze_event_pool_handle_t handle);
void ze_event_created(ze_event_pool_handle_t pool_handle, const ze_event_handle_t *handle);
void ze_counter_event_created(const void *description, const ze_event_handle_t *handle);
/* `is_alive` is false for an earlier event with this handle, whose end was not seen. */
void ze_event_ends(ze_event_handle_t handle, bool is_alive);
void ze_host_resets(ze_event_handle_t handle);
void ze_host_signals(ze_event_handle_t handle);

/* substitutes.c */
void ze_use_substitute(ze_event_handle_t *handle);
ze_result_t ze_query_timestamp(const struct call *call, ze_event_handle_t handle,
			       ze_kernel_timestamp_result_t *times);
ze_result_t ze_wait_for_event(const struct call *call, ze_event_handle_t handle, uint64_t timeout);
ze_result_t ze_query_event(const struct call *call, ze_event_handle_t handle);
ze_result_t ze_append_timestamp_query(const struct call *call, ze_command_list_handle_t handle,
				      uint32_t count, ze_event_handle_t *asked, void *results,
				      const size_t *offsets, ze_event_handle_t signal,
				      uint32_t wait_count, ze_event_handle_t *waits);

/* lists.c */
/* An executor is a queue or an immediate list. `handle` points to its handle. */
void ze_executor_created(const struct call *call, ze_context_handle_t context,
			 ze_device_handle_t device, const ze_command_queue_desc_t *description,
			 const void *handle, bool is_queue);
void ze_list_created(const struct call *call, ze_context_handle_t context,
		     ze_device_handle_t device, const ze_command_list_desc_t *description,
		     const ze_command_list_handle_t *handle);
void ze_list_gets_kernels(ze_command_list_handle_t handle);
void ze_list_empties(ze_command_list_handle_t handle);
void ze_list_ends(ze_command_list_handle_t handle);

/* captures.c */
void ze_capture_began(ze_command_list_handle_t handle);
void ze_capture_ends(ze_command_list_handle_t handle);

/* mutations.c */
/* ZE_MUTABLE_COMMAND_EXP_FLAG_GROUP_COUNT and _GROUP_SIZE; _SIGNAL_EVENT. */
#define MUTABLE_SHAPE 6
#define MUTABLE_SIGNAL 16

void ze_next_command_is_mutable(ze_command_list_handle_t handle, const void *description,
				const uint64_t *id);
void ze_signal_mutated(ze_command_list_handle_t handle, uint64_t id, ze_event_handle_t signal);
void ze_kernels_mutated(const struct call *call, ze_command_list_handle_t handle, uint32_t count,
			const uint64_t *ids, const ze_kernel_handle_t *kernels);

/* commands.c */
/* What a wrapper learns about its command, between ze_command_begins() and _ends(). */
struct ze_command {
	const struct call *call;
	struct ze_list *list;
	bool counts;		   /* now, or when its list is executed */
	struct ze_event *source;   /* what it signals, if we read that */
	struct ze_event *replaced; /* the application's event, if ours was substituted for it */
	struct ze_timing *timing;  /* in an immediate list */
	void *copy_to;		   /* if it is a copy that was done when its call returned */
	const void *copy_from;
	const struct host_transfer *transfer; /* for --hash-transfers; or NULL */
	struct command description;
};

void ze_command_begins(const struct call *call, struct ze_command *command,
		       ze_command_list_handle_t handle, ze_event_handle_t *signal,
		       uint32_t wait_count, const ze_event_handle_t *waits);
void ze_copy_may_be_done(struct ze_command *command, void *to, const void *from, size_t size);
void ze_command_ends(struct ze_command *command, ze_result_t *result);
void ze_command_failed(struct ze_command *command);
void ze_list_resets(ze_command_list_handle_t handle, ze_event_handle_t event);
/* Also with no event, when the list is closed. */
void ze_list_signals(ze_command_list_handle_t handle, ze_event_handle_t event);
/* With no events it is a barrier. */
void ze_list_waits(ze_command_list_handle_t handle, uint32_t count,
		   const ze_event_handle_t *events);

/* executions.c */
struct ze_execution {
	const struct call *call;
	struct ze_list *executor;
	struct ze_timing *timings;
};

void ze_execution_begins(const struct call *call, struct ze_execution *execution,
			 const void *executor, uint32_t count,
			 const ze_command_list_handle_t *lists);
void ze_execution_ends(struct ze_execution *execution);
void ze_execution_failed(struct ze_execution *execution, uint32_t count,
			 const ze_command_list_handle_t *lists);

/* timings.c */
void ze_waited(const void *executor_handle, ze_result_t result);
void ze_event_waited(ze_event_handle_t handle, ze_result_t result);

/* contents.c */
void ze_hash_copy(const struct call *call, ze_command_list_handle_t handle, const void *source,
		  const void *destination, size_t bytes);
void ze_hash_region(const struct call *call, ze_command_list_handle_t handle, const void *source,
		    const ze_copy_region_t *source_region, uint32_t source_pitch,
		    uint32_t source_layer_pitch, const void *destination,
		    const ze_copy_region_t *destination_region, uint32_t destination_pitch,
		    uint32_t destination_layer_pitch);
void ze_hash_image(const struct call *call, ze_command_list_handle_t handle,
		   enum direction direction, ze_image_handle_t image,
		   const ze_image_region_t *given, const void *host, uint32_t pitch,
		   uint32_t layer_pitch);
void ze_hashed_append_ends(struct ze_command *command);
void ze_hash_execution(const struct call *call, const void *executor, uint32_t count,
		       const ze_command_list_handle_t *lists);

/* kernels.c */
void ze_module_created(const struct call *call, ze_device_handle_t device,
		       const ze_module_desc_t *description, const ze_module_handle_t *handle);
void ze_kernel_created(const struct call *call, ze_module_handle_t module,
		       const ze_kernel_desc_t *description);
void ze_group_size_set(ze_kernel_handle_t kernel, uint32_t x, uint32_t y, uint32_t z);
void ze_kernel_ends(ze_kernel_handle_t kernel);
struct name *ze_kernel_name(const struct call *call, ze_kernel_handle_t kernel);
void ze_launch_begins(struct ze_command *command, ze_kernel_handle_t kernel);
/* `groups` is NULL if only the device knows them, and `size` if it is the kernel's.
 * Both are three numbers. */
void ze_launch(struct ze_command *command, ze_kernel_handle_t kernel, const void *groups,
	       const void *size);

/* memory.c */
/* `handle` points to the address, or to the handle. */
void ze_memory_taken(const struct call *call, ze_context_handle_t context,
		     ze_device_handle_t device_handle, const void *handle, uint64_t bytes);
void ze_physical_memory_created(const struct call *call, ze_context_handle_t context,
				ze_device_handle_t device,
				const ze_physical_mem_desc_t *description,
				const ze_physical_mem_handle_t *handle);

/* transfers.c */
void ze_allocated(void *const *start, size_t size);
void ze_memory_opened(const struct call *call, ze_context_handle_t context, void *const *start);
void ze_image_created(const ze_image_desc_t *description, const ze_image_handle_t *image);
void ze_image_allocated(const struct call *call, ze_context_handle_t context,
			ze_device_handle_t device, const ze_image_desc_t *description,
			const ze_image_handle_t *image);
void ze_image_ends(ze_image_handle_t image);
/* A NULL region is the whole image. The width is 0 for a media format, or an unknown image. */
struct extent ze_image_extent(ze_image_handle_t image, const ze_image_region_t *region);
void ze_transfer(struct ze_command *command, enum direction direction, uint64_t bytes);
void ze_copy(struct ze_command *command, const void *source, const void *destination,
	     uint64_t bytes);
void ze_copy_region(struct ze_command *command, const void *source, const void *destination,
		    const ze_copy_region_t *region);
/* A NULL region is the whole image, and a NULL address is an image. */
void ze_copy_image(struct ze_command *command, ze_image_handle_t image,
		   const ze_image_region_t *region, const void *source, const void *destination);
