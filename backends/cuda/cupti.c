/*
 * Matches CUPTI's activities with the calls that submitted them. Activities are only queued where
 * they arrive, and counted from the application's own calls.
 */
#include "backends/cuda/cupti.h"

#include <stdlib.h>
#include <string.h>

#include "backends/cuda/cupti_library.h"
#include "utils/base/forks.h"
#include "utils/base/lock.h"
#include "utils/device/command_notices.h"
#include "utils/device/drain.h"
#include "utils/record/caveats.h"
#include "utils/record/loss.h"

/* No record says that it is a call's last,
 * so a call is remembered until this many have followed. */
#define REMEMBERED_CALLS 16384

enum call_state { CALL_UNUSED, CALL_UNDER_WAY, CALL_IGNORED, CALL_AWAITED, CALL_ANSWERED };

struct cupti_call {
	uint32_t number;
	enum call_state state;
	struct cuda_context *awaited_by; /* NULL once no drain need wait for it */
	struct name *name;
	uint64_t submit_ns;
	struct submission submission;
};

bool cupti_runs;
static struct runtime *driver;
static THREAD_LOCAL struct cuda_command *command_under_way;

/* Under the tracer's lock. */
static struct cupti_call *calls;
static uint64_t calls_ever;
static struct handle_map calls_by_number;
static uint32_t newest_forgotten;
static size_t awaited_calls;
/* The numbers of the newest call that is sure to get a record, and of the newest that got one. */
static uint32_t newest_expected, newest_answered;
static struct {
	struct cupti_activity *items;
	size_t first, end, capacity;
} activities;

static struct caveat records_taken = {
	.code = "cupti-taken",
	.sentence =
		"CUPTI gave no record for some commands; another client, such as torch.profiler, may have taken its buffers. Use --cuda-timing events with a program that profiles itself",
	.is_loss = true,
};
static struct caveat calls_taken = {
	.code = "cupti-taken",
	.sentence =
		"CUPTI stopped telling iprof of calls; another client, such as torch.profiler, may have shut it down. Use --cuda-timing events with a program that profiles itself",
	.is_loss = true,
};
static struct caveat no_device_graphs = {
	.code = "cupti-device-graphs",
	.sentence =
		"the program has graphs that the device may launch, whose kernels are missing: CUPTI is too old to record them, or could not be started before CUDA",
	.is_loss = true,
};

static uintptr_t key_of(uint32_t call_number)
{
	return (uintptr_t)call_number + 1;
}

/* Numbers wrap, and 0 is none. */
static bool is_newer(uint32_t number, uint32_t than)
{
	return number && (!than || (int32_t)(number - than) > 0);
}

static void stop_awaiting(struct cupti_call *call)
{
	if (call->awaited_by) {
		__atomic_store_n(&awaited_calls, awaited_calls - 1, __ATOMIC_RELAXED);
		call->awaited_by->cupti_calls--;
	}
	call->awaited_by = NULL;
}

static void set_state(struct cupti_call *call, enum call_state state)
{
	stop_awaiting(call);
	call->state = state;
}

void cupti_stop_awaiting(const struct cuda_context *context)
{
	tracer_lock();
	for (unsigned i = 0; i < REMEMBERED_CALLS && context->cupti_calls; i++)
		if (calls[i].awaited_by == context)
			stop_awaiting(&calls[i]);
	tracer_unlock();
}

static void call_begins(uint32_t number)
{
	struct cuda_command *command = command_under_way;

	if (!command)
		return;
	command_under_way = NULL;
	tracer_lock();

	struct cupti_call *call = &calls[calls_ever++ % REMEMBERED_CALLS];

	/* One that is under way may be waiting for the device,
	 * and its thread will come back to it. */
	while (call->state == CALL_UNDER_WAY)
		call = &calls[calls_ever++ % REMEMBERED_CALLS];
	if (call->state != CALL_UNUSED &&
	    handle_map_get(&calls_by_number, key_of(call->number)) == call) {
		handle_map_remove(&calls_by_number, key_of(call->number));
		newest_forgotten = call->number;
	}
	set_state(call, CALL_UNDER_WAY);
	call->number = number;
	call->submit_ns = clock_monotonic_ns();
	handle_map_put(&calls_by_number, key_of(number), call);
	command->cupti_call = call;
	tracer_unlock();
}

static bool make_room_for_an_activity(void)
{
	if (activities.end < activities.capacity)
		return true;
	if (activities.first > activities.end / 2) {
		activities.end -= activities.first;
		memmove(activities.items, activities.items + activities.first,
			activities.end * sizeof(*activities.items));
		activities.first = 0;
		return true;
	}

	size_t capacity = activities.capacity * 2 + 256;
	void *larger = reallocarray(activities.items, capacity, sizeof(*activities.items));

	if (larger) {
		activities.items = larger;
		activities.capacity = capacity;
	}
	return larger;
}

static void activity_arrived(const struct cupti_activity *activity)
{
	tracer_lock();
	if (make_room_for_an_activity())
		activities.items[activities.end++] = *activity;
	else
		loss_count(LOSS_MEMORY, 0);
	tracer_unlock();
}

/* It may drop the lock. */
static void finish(struct submission *submission, const struct cupti_activity *activity,
		   uint64_t queued_ns)
{
	if (activity->work.start && activity->work.end >= activity->work.start)
		submission_finish(submission, &(struct device_times){ .work = activity->work,
								      .queued = queued_ns });
	if (commands_have_callback()) {
		tracer_unlock();
		commands_notify(submission);
		tracer_lock();
	}
}

/* A graph's copies and fills have no call of their own, which would have counted their bytes. */
static void count_graph_transfer(struct cupti_activity *activity)
{
	struct command transfer = activity->command;

	transfer.device = NULL;
	activity->command.name = transfer.name =
		name_intern_api(activity->kind == ACTIVITY_COPY ? "graph memcpy" : "graph memset");
	command_count_traffic(&transfer, transfer.bytes);
}

static bool is_forgotten(uint32_t call_number)
{
	return call_number && !is_newer(call_number, newest_forgotten);
}

/*
 * Work of no call that we know: a kernel that was launched through the driver's private functions,
 * or part of a graph that the device launched, perhaps long after the host's last launch.
 */
static void count_unmatched(struct cupti_activity *activity)
{
	uint64_t now = clock_monotonic_ns();
	double age = activity->work.start && activity->work.start < now
			     ? (double)(now - activity->work.start)
			     : 0;
	struct submission submission;

	if (activity->is_filtered_out || !toggle_is_on() ||
	    (!activity->is_in_graph &&
	     (activity->kind != ACTIVITY_KERNEL || is_forgotten(activity->call_number))))
		return;
	if (activity->kind != ACTIVITY_KERNEL)
		count_graph_transfer(activity);
	activity->command.queue = (const void *)(uintptr_t)activity->stream_number;
	activity->command.submit_ticks = session_ticks() - (uint64_t)(age / session_ns_per_tick());
	if (!submission_open(&submission, &activity->command))
		return;
	/* They are this thread's, and not the launching one's. */
	submission.path = NULL;
	submission.origin.path = 0;
	submission.origin.stack = 0;
	submission.call = 0;
	finish(&submission, activity, activity->work.start);
}

static void count_part(struct cupti_call *call, struct cupti_activity *activity)
{
	struct command *command = &activity->command;
	struct submission part;

	if (activity->is_filtered_out) {
		if (call->state == CALL_AWAITED)
			submission_withdraw(&call->submission);
		set_state(call, CALL_ANSWERED);
		return;
	}
	if (activity->kind != ACTIVITY_KERNEL && activity->is_in_graph)
		count_graph_transfer(activity);
	else if (activity->kind != ACTIVITY_KERNEL)
		command->name = call->name;
	if (!submission_open_part(&part, command, &call->submission, call->state == CALL_AWAITED))
		return;
	set_state(call, CALL_ANSWERED);
	finish(&part, activity, call->submit_ns);
}

static void count_activity(struct cupti_activity *activity)
{
	struct cupti_call *call = handle_map_get(&calls_by_number, key_of(activity->call_number));

	if (is_newer(activity->call_number, newest_answered))
		newest_answered = activity->call_number;
	if (!call)
		count_unmatched(activity);
	else if (call->state == CALL_UNDER_WAY)
		activity_arrived(activity);
	else if (call->state != CALL_IGNORED)
		count_part(call, activity);
}

/* Naming a device calls the driver, which must not be done under the lock. */
static void count_activities(void)
{
	tracer_lock();
	for (size_t left = activities.end - activities.first;
	     left && activities.first < activities.end; left--) {
		CUdevice ordinal = (CUdevice)activities.items[activities.first].ordinal;
		struct cuda_device *device = cuda_device(ordinal);

		if (device && !device->device) {
			tracer_unlock();

			bool is_named = cuda_named_device(driver, ordinal);

			tracer_lock();
			left += is_named;
			continue;
		}

		struct cupti_activity activity = activities.items[activities.first++];

		activity.command.device = device ? device->device : NULL;
		if (device)
			count_activity(&activity);
	}
	tracer_unlock();
}

static void flush(bool unfinished_too)
{
	const struct binding *guard = guard_raise(&cuda_backend);
	struct cuda_saved_state saved = cuda_enter_context(driver, NULL);

	cupti_library_flush(unfinished_too);
	cuda_leave_context(saved);
	count_activities();
	guard_restore(&cuda_backend, guard);
}

bool cupti_collect(void)
{
	if (!cupti_is_running())
		return true;
	flush(false);
	return !__atomic_load_n(&awaited_calls, __ATOMIC_RELAXED);
}

/* Unfinished commands get their records too, so if they end early, they go elsewhere. */
static void flush_everything(void)
{
	if (!cupti_is_running())
		return;

	/* Other threads may go on submitting. */
	uint32_t expected = __atomic_load_n(&newest_expected, __ATOMIC_RELAXED);

	flush(true);
	tracer_lock();
	caveat_set(&records_taken, is_newer(expected, newest_answered));
	tracer_unlock();
}

/*
 * A plain flush leaves finished records in any buffer that also has an unfinished one. Forcing it
 * gives up the unfinished commands of every context, so that is done only if no other has any.
 */
void cupti_flush_before_end(size_t awaited_there)
{
	if (awaited_there && awaited_there >= __atomic_load_n(&awaited_calls, __ATOMIC_RELAXED))
		flush_everything();
	else
		cupti_collect();
}

/* The driver may do other transfers on the host, or not at all. */
static bool is_sure_of_record(const struct cuda_command *command)
{
	const struct command *work = &command->command;

	return command->is_graph || work->kind == COMMAND_KERNEL ||
	       (work->bytes &&
		(work->direction == DIRECTION_H2D || work->direction == DIRECTION_D2H));
}

void cupti_call_was_missed(const struct cuda_command *command)
{
	if (is_sure_of_record(command))
		caveat_set(&calls_taken, true);
}

void cupti_expect_device_graphs(void)
{
	caveat_set(&no_device_graphs, !cupti_library_sees_device_graphs());
}

void cupti_expect_call(struct cuda_command *command)
{
	command_under_way = command;
}

void cupti_command_ends(struct cuda_command *command)
{
	struct cupti_call *call = command->cupti_call;
	bool counts = command->stream && !filter_rejects(&command->command);

	drain_expect_work();
	tracer_lock();
	if (counts && submission_open(&call->submission, &command->command)) {
		set_state(call, CALL_AWAITED);
		call->name = command->command.name;
		if (is_sure_of_record(command) && is_newer(call->number, newest_expected))
			__atomic_store_n(&newest_expected, call->number, __ATOMIC_RELAXED);
		call->awaited_by = command->stream->context;
		call->awaited_by->cupti_calls++;
		__atomic_store_n(&awaited_calls, awaited_calls + 1, __ATOMIC_RELAXED);
	} else {
		set_state(call, CALL_IGNORED);
	}

	/* CUPTI's own thread may fall behind, and a record is lost once its call is forgotten. */
	bool is_due = (call - calls) % (REMEMBERED_CALLS / 4) == REMEMBERED_CALLS / 4 - 1;

	tracer_unlock();
	if (is_due)
		flush(false);
	else
		count_activities();
}

static void reset_in_child(void)
{
	cupti_runs = false;
}

static enum start_state { NOT_TRIED, OPENING, OPENED, STARTED } start_state;
static const char *start_problem;

static bool advance_start(enum start_state from, enum start_state to)
{
	return __atomic_compare_exchange_n(&start_state, &from, to, false, __ATOMIC_ACQ_REL,
					   __ATOMIC_ACQUIRE);
}

static void open_once(bool is_before_cuda)
{
	static const struct cupti_listener listener = { call_begins, activity_arrived };

	if (!advance_start(NOT_TRIED, OPENING))
		return;
	calls = calloc(REMEMBERED_CALLS, sizeof(*calls));
	start_problem =
		calls ? cupti_library_open(&listener, is_before_cuda) : "there is no memory";
	advance_start(OPENING, OPENED);
}

void cupti_prepare(void)
{
	const char *tool = getenv("CUDA_INJECTION64_PATH");

	/* cuInit starts that tool, which must get CUPTI if it wants it. */
	if (!tool || !tool[0])
		open_once(true);
}

void cupti_start(struct runtime *runtime)
{
	static struct fork_part part = { .in_child = reset_in_child };
	static const struct drain_source source = { cupti_collect, flush_everything };

	open_once(false);
	if (!advance_start(OPENED, STARTED))
		return;
	driver = runtime;
	if (start_problem) {
		name_remark("CUDA's device times are from events, since CUPTI cannot be used: %s",
			    start_problem);
		return;
	}
	runtime_count_users(runtime, 1);
	fork_add_part(&part);
	drain_set_source(&source);
	__atomic_store_n(&cupti_runs, true, __ATOMIC_RELEASE);
}
