/* The hooks that spec.yaml names. */
#pragma once

#include "generated/cuda_functions.h"
#include "utils/intercept/call.h"
#include "utils/intercept/data_hooks.h"
#include "utils/intercept/filter_hooks.h"
#include "utils/intercept/memory_hooks.h"
#include "utils/record/queue_names.h"

/* The driver's own function, for the tracer's calls. NULL if the driver lacks it. */
#define CUDA(runtime, function) REAL(&(runtime)->functions[ID_##function], function)

/* look_ups.c */

void cuda_wrap_answer(const struct call *call, const char *name, int version, cuuint64_t flags,
		      void **function);

/* contexts.c */

void cuda_context_created(const CUcontext *handle);
void cuda_stream_destroyed(void);
void cuda_note_current_context(struct runtime *runtime);

/* timers.c */

void cuda_hold_captures(void);
void cuda_allow_captures(void);

/* closing.c */

void cuda_context_ends(CUcontext handle);
#if CUDA_VERSION >= 12040
void cuda_green_context_ends(const struct call *call, CUgreenCtx green);
#endif
void cuda_primary_call_begins(CUdevice ordinal);
void cuda_primary_ends(CUdevice ordinal);
void cuda_primary_may_end(CUdevice ordinal);
void cuda_primary_changed(const struct call *call, CUdevice ordinal, int references);
void cuda_primary_call_ends(CUdevice ordinal);

enum { ONE_LESS = -1 };

/* commands.c */

/* What a wrapper learns about its command, between a _begins() and cuda_command_ends(). */
struct cuda_command {
	const struct call *call;
	bool counts; /* recording is on, and it goes to the device and not into a graph */
	struct cuda_stream *stream;
	struct cuda_timer *timer;
	bool uses_cupti;
	bool is_graph;
	bool avoids_events; /* they would keep a dependent launch from overlapping */
	struct cupti_call *cupti_call;
	bool is_new_kernel; /* only for a configured launch */
	struct command command;
};

void cuda_initialising(const struct call *call);
void cuda_initialised(const struct call *call);
void cuda_graph_instantiated(uint64_t flags);
void cuda_graph_instantiated_with(const CUDA_GRAPH_INSTANTIATE_PARAMS *parameters);
/* `function` is NULL for a graph. A dependent launch asks for programmatic serialization. */
void cuda_launch_begins(struct call *call, struct cuda_command *command, CUstream handle,
			CUfunction function, bool is_dependent);
void cuda_transfer_begins(const struct call *call, struct cuda_command *command, CUstream handle);
/* For a transfer of which CUPTI gives no record under the call's own number. */
void cuda_prefetch_begins(const struct call *call, struct cuda_command *command, CUstream handle);
/* What a handle of 0 means in that function. */
CUstream cuda_effective_stream(const struct binding *binding, CUstream handle);
/* NULL while it is captured, or if the driver refuses. */
struct cuda_stream *cuda_stream_unless_capturing(const struct call *call, CUstream handle);
void cuda_command_accepted(struct cuda_command *command);
void cuda_command_ends(struct cuda_command *command);
void cuda_command_failed(struct cuda_command *command);
void cuda_stream_waited(const struct call *call, CUstream handle, CUresult result);
void cuda_waited(const struct call *call, CUresult result);
void cuda_event_recorded(void);
void cuda_event_queried(const struct call *call, CUevent event, CUresult result);

/* dependent_launches.c */

/* For each command of the stream in turn. `function` is NULL for all but kernels. */
bool cuda_dependence_forbids_events(struct cuda_stream *stream, CUfunction function,
				    bool is_dependent);
void cuda_dependence_note_wait(void);
void cuda_dependence_forget_kernels(void);

/* launches.c */

struct cuda_launches {
	struct cuda_command *commands;
	unsigned count;
};

void cuda_launch(struct cuda_command *command, CUfunction function, unsigned grid_x,
		 unsigned grid_y, unsigned grid_z, unsigned block_x, unsigned block_y,
		 unsigned block_z);
void cuda_graph_launch(struct cuda_command *command);
void cuda_configured_launch_begins(struct call *call, struct cuda_command *command,
				   CUfunction function, const CUlaunchConfig *config);
void cuda_configured_launch(struct cuda_command *command, CUfunction function,
			    const CUlaunchConfig *config);
void cuda_launches_begin(struct call *call, struct cuda_launches *launches,
			 const CUDA_LAUNCH_PARAMS *list, unsigned count);
void cuda_launches_end(struct cuda_launches *launches, const CUDA_LAUNCH_PARAMS *list);
void cuda_launches_failed(struct cuda_launches *launches);

/* kernels.c */

void cuda_function_found(const struct call *call, const CUfunction *function, const char *name);
void cuda_kernel_found(const struct call *call, const CUkernel *kernel, const char *name);
void cuda_function_derived(const CUfunction *function, CUkernel kernel);
void cuda_forget_kernels(void);
/* Whether the driver has given out this handle, or has launched it. */
bool cuda_kernel_is_known(const void *handle);
void cuda_kernel_accepted(const void *handle);
/* Returns the ticks that it took. */
uint64_t cuda_kernel_load(struct runtime *runtime, void *handle, CUcontext context);
/* `handle` is a CUfunction or a CUkernel. NULL if the name cannot be had. */
struct name *cuda_kernel_name(struct runtime *runtime, void *handle);

/* modules.c. `handle` points to the module's or the library's. */

void cuda_image_loaded(const struct call *call, const void *handle, bool is_module,
		       const void *image, unsigned count, const CUjit_option *options,
		       void *const *values);
void cuda_file_loaded(const struct call *call, const void *handle, bool is_module,
		      const char *path);

/* contents.c */

/* With DIRECTION_OTHER the driver is asked. A macro, since an address is a pointer or a number. */
#define CUDA_HASH_COPY(call, handle, direction, source, destination, bytes)                       \
	(call_is_hashed(call) ? cuda_hash_addresses(call, handle, direction, (uintptr_t)(source), \
						    (uintptr_t)(destination), bytes)              \
			      : (void)0)

void cuda_hash_addresses(const struct call *call, CUstream handle, enum direction direction,
			 uintptr_t source, uintptr_t destination, size_t bytes);
void cuda_hash_array(const struct call *call, CUstream handle, enum direction direction,
		     CUarray array, size_t offset, const void *host, size_t bytes);
void cuda_hash_3d(const struct call *call, CUstream handle, const CUDA_MEMCPY3D *given);
void cuda_hash_2d(const struct call *call, CUstream handle, const CUDA_MEMCPY2D *given);
void cuda_hashed_copy_ends(const struct cuda_command *command, bool is_synchronous);

/* memory.c */

void cuda_context_ended(CUcontext handle);
void cuda_allocated(const struct call *call, const CUdeviceptr *start, size_t bytes);
void cuda_allocated_rows(const struct call *call, const CUdeviceptr *start, const size_t *pitch,
			 size_t rows);
void cuda_allocated_in_stream(const struct call *call, const CUdeviceptr *start, size_t bytes,
			      CUstream handle);
/* 0 for a compressed, planar or packed format. */
unsigned cuda_element_size(CUarray_format format, unsigned channels);
void cuda_array_created(const struct call *call, const CUarray *handle,
			const CUDA_ARRAY_DESCRIPTOR *array);
/* `handle` points to that of an array, or of one with several levels. */
void cuda_3d_array_created(const struct call *call, const void *handle,
			   const CUDA_ARRAY3D_DESCRIPTOR *array, unsigned levels);
void cuda_physical_memory_created(const struct call *call,
				  const CUmemGenericAllocationHandle *handle, size_t bytes,
				  const CUmemAllocationProp *properties);
void cuda_physical_memory_retained(const struct call *call,
				   const CUmemGenericAllocationHandle *handle);
void cuda_mapped(const struct call *call, CUdeviceptr start, size_t bytes,
		 CUmemGenericAllocationHandle handle);
void cuda_unmapped(const struct call *call, CUdeviceptr start, size_t bytes);

/* transfers.c */

struct cuda_place {
	CUmemorytype type;
	CUdeviceptr address; /* for all but arrays */
};

/* Macros, because every revision of the descriptions has a type of its own. */
#define CUDA_PLACE(copy, side)                                               \
	((struct cuda_place){ (copy)->side##MemoryType,                      \
			      (copy)->side##MemoryType == CU_MEMORYTYPE_HOST \
				      ? (uintptr_t)(copy)->side##Host        \
				      : (copy)->side##Device })
#define CUDA_COPY_LAYERS(command, copy, depth)                                   \
	cuda_copy_between(command, CUDA_PLACE(copy, src), CUDA_PLACE(copy, dst), \
			  (uint64_t)(copy)->WidthInBytes *(copy)->Height *(depth))
#define CUDA_COPY_2D(command, copy) CUDA_COPY_LAYERS(command, copy, 1)
#define CUDA_COPY_3D(command, copy) CUDA_COPY_LAYERS(command, copy, (copy)->Depth)

enum direction cuda_direction(const struct call *call, struct cuda_place source,
			      struct cuda_place destination);
void cuda_find_host_memory(struct cuda_command *command, const void *host);
void cuda_expect_copy(struct call *call, CUdeviceptr source, CUdeviceptr destination, size_t bytes);
void cuda_transfer(struct cuda_command *command, enum direction direction, uint64_t bytes);
void cuda_copy_between(struct cuda_command *command, struct cuda_place source,
		       struct cuda_place destination, uint64_t bytes);
void cuda_copy(struct cuda_command *command, CUdeviceptr source, CUdeviceptr destination,
	       size_t bytes);
void cuda_copy_batch(struct cuda_command *command, const CUdeviceptr *sources,
		     const CUdeviceptr *destinations, const size_t *sizes, size_t count);
#if CUDA_VERSION >= 12080
void cuda_copy_3d_batch(struct cuda_command *command, const CUDA_MEMCPY3D_BATCH_OP *copies,
			size_t count);
#endif
void cuda_fill(struct cuda_command *command, unsigned element_size, size_t width, size_t height);
void cuda_prefetch(struct cuda_command *command, CUdevice destination, size_t bytes);
void cuda_prefetch_to(struct cuda_command *command, CUmemLocation destination, size_t bytes);
void cuda_prefetch_batch(struct cuda_command *command, const size_t *sizes, size_t count,
			 const CUmemLocation *destinations, const size_t *first_ranges,
			 size_t destination_count);
