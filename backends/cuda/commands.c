/* The steps that every command goes through. */
#include "backends/cuda/accuracy.h"
#include "backends/cuda/cupti.h"
#include "backends/cuda/timers.h"

static uint64_t recordings; /* of the application's events */

/* False for a library that only passes some functions on to the driver. */
static bool can_time(const struct runtime *runtime)
{
	static const unsigned needed[] = {
		ID_cuStreamIsCapturing,
		ID_cuStreamGetCtx,
		ID_cuCtxGetCurrent,
		ID_cuCtxPushCurrent_v2,
		ID_cuCtxPopCurrent_v2,
		ID_cuCtxGetDevice,
		ID_cuDeviceGetName,
		ID_cuEventCreate,
		ID_cuEventRecord,
		ID_cuEventElapsedTime,
		ID_cuThreadExchangeStreamCaptureMode,
	};
	static THREAD_LOCAL const void *checked;
	const void *sample = CUDA(runtime, cuStreamIsCapturing);

	if (likely(sample && sample == checked))
		return true;
	for (unsigned i = 0; i < COUNT_OF(needed); i++)
		if (!runtime->functions[needed[i]].real)
			return false;
	checked = sample;
	return true;
}

static bool wants_cupti(const struct call *call)
{
	return session_setting(SETTING_CUDA_TIMING) == CUDA_TIMING_CUPTI &&
	       can_time(call->binding->runtime);
}

void cuda_initialising(const struct call *call)
{
	if (wants_cupti(call))
		cupti_prepare();
}

void cuda_initialised(const struct call *call)
{
	if (wants_cupti(call))
		cupti_start(call->binding->runtime);
}

void cuda_graph_instantiated(uint64_t flags)
{
	if (flags & CUDA_GRAPH_INSTANTIATE_FLAG_DEVICE_LAUNCH && cupti_is_running())
		cupti_expect_device_graphs();
}

void cuda_graph_instantiated_with(const CUDA_GRAPH_INSTANTIATE_PARAMS *parameters)
{
	cuda_graph_instantiated(parameters->flags);
}

CUstream cuda_effective_stream(const struct binding *binding, CUstream handle)
{
	if (handle)
		return handle;
	return cuda_backend.functions[binding->function].is_variant ? CU_STREAM_PER_THREAD
								    : CU_STREAM_LEGACY;
}

/* Returns the handle that the stream has for the tracer's own calls. */
static CUstream find_stream(const struct call *call, struct cuda_command *command, CUstream handle,
			    bool moves_data)
{
	const struct binding *binding = call->binding;
	CUstreamCaptureStatus capture = CU_STREAM_CAPTURE_STATUS_NONE;

	command->call = call;
	command->counts = call->kept && (session->device_timing || moves_data);
	command->stream = NULL;
	command->is_graph = command->avoids_events = false;
	if (!command->counts)
		return NULL;
	command_init(&command->command, &cuda_backend);
	handle = cuda_effective_stream(binding, handle);
	/* The driver is asked each time,
	 * since a function that we do not wrap may begin a capture. */
	if (!can_time(binding->runtime) ||
	    CUDA(binding->runtime, cuStreamIsCapturing)(handle, &capture))
		return NULL;
	command->counts = capture == CU_STREAM_CAPTURE_STATUS_NONE;
	if (command->counts && session->device_timing)
		command->stream = cuda_stream(binding->runtime, handle);
	if (command->stream && moves_data)
		cuda_dependence_forbids_events(command->stream, NULL, false);
	return handle;
}

struct cuda_stream *cuda_stream_unless_capturing(const struct call *call, CUstream handle)
{
	struct runtime *runtime = call->binding->runtime;
	CUstreamCaptureStatus capture;

	handle = cuda_effective_stream(call->binding, handle);
	if (!can_time(runtime) || CUDA(runtime, cuStreamIsCapturing)(handle, &capture) ||
	    capture != CU_STREAM_CAPTURE_STATUS_NONE)
		return NULL;
	return cuda_stream(runtime, handle);
}

static void start_timing(struct cuda_command *command, CUstream handle, bool is_transfer,
			 bool uses_cupti)
{
	bool records = !command->call->is_filtered_out && !command->avoids_events;

	command->uses_cupti = uses_cupti;
	command->cupti_call = NULL;
	command->timer = command->stream && !uses_cupti
				 ? cuda_timer_start(command->stream, handle, is_transfer, records)
				 : NULL;
	if (uses_cupti)
		cupti_expect_call(command);
}

void cuda_launch_begins(struct call *call, struct cuda_command *command, CUstream handle,
			CUfunction function, bool is_dependent)
{
	bool uses_cupti = cupti_is_running();

	handle = find_stream(call, command, handle, false);
	if (command->stream && !uses_cupti)
		command->avoids_events =
			cuda_dependence_forbids_events(command->stream, function, is_dependent);
	if (function && command->stream && !uses_cupti && !command->avoids_events)
		call->advanced_ticks += cuda_kernel_load(call->binding->runtime, function,
							 command->stream->context->handle);
	start_timing(command, handle, false, uses_cupti);
}

void cuda_transfer_begins(const struct call *call, struct cuda_command *command, CUstream handle)
{
	start_timing(command, find_stream(call, command, handle, true), true, cupti_is_running());
}

void cuda_prefetch_begins(const struct call *call, struct cuda_command *command, CUstream handle)
{
	start_timing(command, find_stream(call, command, handle, true), true, false);
}

/* Before the command is described:
 * any delay of the second event may count as the command's time. */
void cuda_command_accepted(struct cuda_command *command)
{
	if (command->uses_cupti)
		cupti_expect_call(NULL);
	if (command->timer && !cuda_timer_stop(command->timer))
		command->timer = NULL;
}

void cuda_command_ends(struct cuda_command *command)
{
	struct command *described = &command->command;
	struct cuda_stream *stream = command->stream;

	if (command->counts && session->device_timing) {
		described->submit_ticks = command->call->start_ticks;
		if (!described->name)
			described->name = call_interned_name(command->call);
		if (stream) {
			described->device = stream->context->device->device;
			described->queue = stream->identity;
		}
		if (command->timer)
			cuda_timer_submit(command->timer, described, command->is_graph);
		else if (!stream || !command->cupti_call)
			command_count_untimed(described);
		if (command->avoids_events && !filter_rejects(described))
			cuda_accuracy_note_dependent_launch();
		if (stream && command->uses_cupti && !command->cupti_call)
			cupti_call_was_missed(command);
	}
	if (command->cupti_call)
		cupti_command_ends(command);
}

void cuda_command_failed(struct cuda_command *command)
{
	if (command->timer)
		cuda_timer_cancel(command->timer);
	if (command->uses_cupti)
		cupti_expect_call(NULL);
	command->stream = NULL;
	if (command->cupti_call)
		cupti_command_ends(command);
}

/* With few streams, cuda_waited() polls them all anyway. */
void cuda_stream_waited(const struct call *call, CUstream handle, CUresult result)
{
	struct cuda_stream *stream =
		result == CUDA_SUCCESS && pending_has_many_queues()
			? cuda_stream(call->binding->runtime,
				      cuda_effective_stream(call->binding, handle))
			: NULL;

	if (stream)
		pending_collect_queue(&stream->pending);
}

/* Whatever the call waited for may in turn have waited for another stream. */
void cuda_waited(const struct call *call, CUresult result)
{
	if (result != CUDA_SUCCESS)
		return;
	cuda_dependence_note_wait();
	if (pending_any()) {
		cuda_note_current_context(call->binding->runtime);
		pending_collect_from(NULL, &cuda_backend);
	}
	cupti_collect();
	if (unlikely(session_hashes_transfers))
		transfer_hashes_collect();
}

void cuda_event_recorded(void)
{
	__atomic_fetch_add(&recordings, 1, __ATOMIC_RELAXED);
}

/* Programs ask about a finished event again and again, and only the first answer needs a poll. */
void cuda_event_queried(const struct call *call, CUevent event, CUresult result)
{
	static THREAD_LOCAL CUevent last;
	static THREAD_LOCAL uint64_t recordings_then;
	uint64_t now = __atomic_load_n(&recordings, __ATOMIC_RELAXED);

	if (result != CUDA_SUCCESS || (event == last && now == recordings_then))
		return;
	last = event;
	recordings_then = now;
	cuda_waited(call, result);
}
