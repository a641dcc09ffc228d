#include "backends/cuda/timers.h"

#include <stdlib.h>

#include "backends/cuda/accuracy.h"
#include "backends/cuda/locks.h"
#include "utils/base/lock.h"

/* Elapsed times are floats of milliseconds, so the further the anchor, the coarser they are. */
#define ANCHOR_LIFE_MS 1000
/* Short, since a launch that holds the stream may itself be blocked. */
#define STREAM_WAIT_LIMIT_NS 20000000

/* Held while a capture begins. */
static pthread_mutex_t captures = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

struct cuda_timer {
	struct pool_link link;
	struct cuda_context *context;
	struct cuda_device *device;
	struct runtime *runtime;
	unsigned generation;
	struct cuda_stream *stream;
	CUstream handle;
	bool holds_stream;
	bool records; /* if not, it only keeps its command out of other threads' times */
	const unsigned
		*command_count; /* grows with each command that would come between the events */
	unsigned count_at_start;
	bool is_kernel, is_graph;
	CUevent start;
	CUevent end;
	/* Kept for a second thread that polls it, since `start` may have become the anchor. */
	enum poll_result result;
	struct device_times times;
};

/* The pool has no limit of its own: the driver limits the commands that are under way. */
static void discard(struct cuda_timer *timer)
{
	struct cuda_context *context = timer->context;

	tracer_lock();
	if (timer->result == POLL_TIMED && (timer->is_kernel || timer->is_graph))
		cuda_accuracy_add(timer->device, timer->is_graph, &timer->times);
	if (timer->generation == context->generation) {
		pool_put(&context->idle_timers, &timer->link);
		context->busy_timers--;
	} else {
		free(timer);
	}
	tracer_unlock();
}

void cuda_timers_free(struct cuda_context *context, bool is_alive)
{
	tracer_lock();

	struct runtime *runtime = context->runtime;
	struct pool idle = context->idle_timers;

	context->runtime = NULL;
	context->idle_timers = (struct pool){ 0 };
	context->busy_timers = 0;
	context->generation++;
	tracer_unlock();

	/* The context may live on, if the call fails or is not the last release. */
	__typeof__(&cuEventDestroy_v2) destroy = is_alive ? CUDA(runtime, cuEventDestroy_v2) : NULL;
	struct cuda_saved_state saved =
		cuda_enter_context(runtime, is_alive ? context->handle : NULL);

	for (struct cuda_timer *timer; (timer = pool_take(&idle)); free(timer)) {
		if (destroy && timer->start)
			destroy(timer->start);
		if (destroy && timer->end)
			destroy(timer->end);
	}
	if (destroy && context->anchor)
		destroy(context->anchor);
	context->anchor = NULL;
	cuda_leave_context(saved);
	runtime_count_users(runtime, -1);
}

static struct cuda_timer *take(struct cuda_context *context)
{
	tracer_lock();

	struct cuda_timer *timer = pool_take(&context->idle_timers);

	if (unlikely(!timer) && context->runtime && (timer = calloc(1, sizeof(*timer)))) {
		timer->context = context;
		timer->device = context->device;
		timer->runtime = context->runtime;
		timer->generation = context->generation;
	}
	context->busy_timers += timer != NULL;
	tracer_unlock();
	return timer;
}

static NOT_INLINE bool create_events(struct cuda_timer *timer)
{
	struct cuda_saved_state saved = cuda_enter_context(timer->runtime, timer->context->handle);
	CUevent *events[] = { &timer->start, &timer->end };

	for (unsigned i = 0; i < COUNT_OF(events); i++)
		if (!*events[i] && CUDA(timer->runtime, cuEventCreate)(events[i], CU_EVENT_DEFAULT))
			*events[i] = NULL;
	cuda_leave_context(saved);
	return timer->start && timer->end;
}

static void unlock_stream(struct cuda_timer *timer)
{
	if (timer->holds_stream)
		cuda_unlock(&timer->stream->launching);
	timer->holds_stream = false;
}

void cuda_timer_cancel(struct cuda_timer *timer)
{
	unlock_stream(timer);
	discard(timer);
}

static void count_command(struct cuda_timer *timer, bool is_transfer)
{
	struct cuda_stream *stream = timer->stream;
	unsigned *in_context = &timer->context->blocking_commands;

	timer->command_count = &stream->commands;
	timer->count_at_start = __atomic_add_fetch(&stream->commands, 1, __ATOMIC_RELAXED);
	if (!__atomic_load_n(&stream->is_blocking, __ATOMIC_RELAXED))
		return;

	unsigned count = __atomic_add_fetch(in_context, 1, __ATOMIC_RELAXED);

	if (is_transfer && timer->handle == CU_STREAM_LEGACY) {
		timer->command_count = in_context;
		timer->count_at_start = count;
	}
}

struct cuda_timer *cuda_timer_start(struct cuda_stream *stream, CUstream handle, bool is_transfer,
				    bool records)
{
	struct cuda_timer *timer = take(stream->context);

	if (!timer)
		return NULL;
	timer->stream = stream;
	timer->handle = handle;
	timer->result = POLL_RUNNING;
	timer->records = records;
	if (unlikely(!timer->start || !timer->end) && records && !create_events(timer)) {
		discard(timer);
		return NULL;
	}
	timer->holds_stream = cuda_lock_within(&stream->launching, STREAM_WAIT_LIMIT_NS);
	count_command(timer, is_transfer);
	if (records && CUDA(timer->runtime, cuEventRecord)(timer->start, handle)) {
		cuda_timer_cancel(timer);
		return NULL;
	}
	if (is_transfer)
		unlock_stream(timer);
	return timer;
}

void cuda_hold_captures(void)
{
	cuda_lock(&captures, false);
}

void cuda_allow_captures(void)
{
	cuda_unlock(&captures);
}

/* While a transfer blocked, another thread may have begun a capture that the event would break. */
static bool record_in_legacy_stream(const struct cuda_timer *timer)
{
	CUstreamCaptureStatus capture;

	cuda_hold_captures();

	bool recorded = !CUDA(timer->runtime, cuStreamIsCapturing)(CU_STREAM_LEGACY, &capture) &&
			!CUDA(timer->runtime, cuEventRecord)(timer->end, CU_STREAM_LEGACY);

	cuda_allow_captures();
	return recorded;
}

bool cuda_timer_stop(struct cuda_timer *timer)
{
	if (unlikely(!timer->records)) {
		cuda_timer_cancel(timer);
		return false;
	}

	bool recorded = !timer->holds_stream && timer->handle == CU_STREAM_LEGACY
				? record_in_legacy_stream(timer)
				: !CUDA(timer->runtime, cuEventRecord)(timer->end, timer->handle);
	bool was_interleaved =
		__atomic_load_n(timer->command_count, __ATOMIC_RELAXED) != timer->count_at_start;

	unlock_stream(timer);
	if (likely(recorded && !was_interleaved))
		return true;
	if (was_interleaved)
		name_remark(
			"some CUDA commands are untimed, since another thread's came between their events; --cuda-timing cupti times them");
	discard(timer);
	return false;
}

static int64_t nanoseconds(float milliseconds)
{
	return (int64_t)(milliseconds * 1e6 + (milliseconds < 0 ? -0.5 : 0.5));
}

/* A context's clock starts at the host's time of its first command,
 * so that contexts nearly agree. */
static uint64_t place_start(struct cuda_timer *timer, uint64_t submit_ticks)
{
	struct cuda_context *context = timer->context;
	CUevent anchor = context->anchor;
	float since_anchor = 0;
	bool is_placed = anchor && !CUDA(timer->runtime, cuEventElapsedTime)(&since_anchor, anchor,
									     timer->start);
	uint64_t start = is_placed ? context->anchor_ns + (uint64_t)nanoseconds(since_anchor)
				   : clock_monotonic_ns() - session_ns_since(submit_ticks);

	if (!is_placed || since_anchor > ANCHOR_LIFE_MS) {
		context->anchor = timer->start;
		context->anchor_ns = start;
		timer->start = anchor;
	}
	return start;
}

static enum poll_result read_events(struct cuda_timer *timer, uint64_t submit_ticks)
{
	struct device_times *times = &timer->times;
	float elapsed;
	CUresult status =
		CUDA(timer->runtime, cuEventElapsedTime)(&elapsed, timer->start, timer->end);

	if (status == CUDA_ERROR_NOT_READY)
		return POLL_RUNNING;
	if (status || elapsed < 0)
		return POLL_UNTIMED;
	times->ran_alone =
		!session_reports &&
		!__atomic_load_n(&timer->context->device->has_several_streams, __ATOMIC_RELAXED);
	times->queued = times->work.start = place_start(timer, submit_ticks);
	times->work.end = times->work.start + (uint64_t)nanoseconds(elapsed);
	return POLL_TIMED;
}

static enum poll_result poll_timer(struct runtime *runtime, void *event, uint64_t submit_ticks,
				   UNUSED bool likely_finished, struct device_times *times)
{
	struct cuda_timer *timer = event;
	struct cuda_context *context = timer->context;

	(void)runtime;
	if (timer->result == POLL_RUNNING && timer->generation != context->generation)
		timer->result = POLL_UNTIMED;
	if (timer->result == POLL_RUNNING) {
		if (!context->saved.runtime)
			context->saved = cuda_enter_context(timer->runtime, context->handle);
		timer->result = read_events(timer, submit_ticks);
	}
	*times = timer->times;
	return timer->result;
}

static void begin_polls(void *event)
{
	cuda_lock(&((struct cuda_timer *)event)->context->polling, true);
}

static void end_polls(void *event)
{
	struct cuda_context *context = ((struct cuda_timer *)event)->context;

	cuda_leave_context(context->saved);
	context->saved = (struct cuda_saved_state){ 0 };
	cuda_unlock(&context->polling);
}

static void release_timer(UNUSED struct runtime *runtime, void *event)
{
	discard(event);
}

static bool is_pollable_here(void *event)
{
	return cuda_context_is_pollable_here(((struct cuda_timer *)event)->context);
}

void cuda_timer_submit(struct cuda_timer *timer, const struct command *command, bool is_graph)
{
	static const struct timer_ops ops = { poll_timer, release_timer, begin_polls, end_polls,
					      is_pollable_here };

	timer->is_kernel = command->kind == COMMAND_KERNEL;
	timer->is_graph = is_graph;
	pending_submit(&timer->stream->pending, command,
		       &(struct timer){ .ops = &ops, .runtime = timer->runtime, .event = timer });
}
