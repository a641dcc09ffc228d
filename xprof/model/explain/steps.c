/* Fills the window from spans: each thread's steps, and the commands. */
#include "xprof/model/explain/window.h"

#define MOST_OPEN_RANGES 256
#define MOST_SERIES 20000
/* By how much a device's clock may put a command's end after the wait that saw it. */
#define CLOCK_ERROR_US 200
#define LONGEST_HOOK_US 5000
#define LONGEST_RELEASE_US 2
/* Searches mostly end near the one before. */
#define NEAR_STEPS 8

struct thread_steps *steps_of(struct window *window, const struct span_thread *thread)
{
	struct thread_steps *steps = span_state_of(&window->thread_states, thread->number);

	if (unlikely(!steps->thread)) {
		steps->thread = thread;
		VECTOR_APPEND(steps->steps, (struct step){ .activity = window->unnamed_host });
		ARRAY_APPEND(window->threads, steps);
	}
	return steps;
}

struct step *step_at(struct thread_steps *thread, uint64_t time)
{
	struct step *first = thread->steps.items;
	struct step *step = first + MIN(thread->hint, thread->steps.count - 1);

	for (int tries = 0;; tries++) {
		if (tries == NEAR_STEPS) {
			step = first +
			       MAX(COUNT_WHILE(thread->steps, each, each->start <= time), 1) - 1;
			break;
		}
		if (step->start > time && step > first)
			step--;
		else if (step < last_step(thread) && step[1].start <= time)
			step++;
		else
			break;
	}
	thread->hint = (size_t)(step - first);
	return step;
}

struct step *step_of_call(struct thread_steps *thread, uint64_t call_start)
{
	for (struct step *step = step_at(thread, call_start); step->start == call_start; step--) {
		if (step->begins_call)
			return step;
		if (step == thread->steps.items)
			break;
	}
	return NULL;
}

void steps_sum(struct window *window, struct thread_steps *thread, uint64_t from, uint64_t to)
{
	const struct periods periods = window->periods;
	const struct step *last = last_step(thread);
	uint64_t number = ++window->sum_count;

	window->summed.count = 0;
	for (const struct step *step = from < to ? step_at(thread, from) : last; from < to;
	     step++) {
		struct activity *activity = step->activity;
		uint64_t end = step < last ? MIN(step[1].start, to) : to;
		uint64_t length = periods_between(&periods, from, end);

		if (unlikely(activity->sum_number != number)) {
			activity->sum_number = number;
			activity->sum = activity->longest = 0;
			activity->longest_step = step;
			VECTOR_APPEND(window->summed, activity);
		}
		activity->sum += length;
		if (length > activity->longest) {
			activity->longest = length;
			activity->longest_step = step;
		}
		from = MAX(from, end);
	}
}

/* After a call or a range has opened or ended. Returns the new step. */
static ALWAYS_INLINE struct step *add_step(struct window *window, struct thread_steps *thread,
					   uint64_t time)
{
	struct step *last = last_step(thread);
	struct step step = { .start = MAX(time, last->start), .activity = window->unnamed_host };

	last->start = MIN(last->start + thread->releasing, step.start);
	thread->releasing = 0;
	if (last->activity != window->unnamed_host)
		last->activity->total += recorded_between(window, last->start, step.start);
	if (thread->ranges.count)
		step.activity = step.range =
			thread->ranges.items[thread->ranges.count - 1].activity;
	if (thread->calls.count) {
		step.activity = thread->calls.items[thread->calls.count - 1].activity;
		step.stack = thread->calls.items[thread->calls.count - 1].stack;
	}
	VECTOR_APPEND(thread->steps, step);
	window->now = MAX(window->now, time);
	window->step_count++;
	return last_step(thread);
}

static void open_call(struct window *window, struct thread_steps *thread, const struct span *call)
{
	struct activity *activity = window->functions[call->call.function->index]
					    ?: activity_add_function(window, call);

	if (unlikely(thread->calls.count == MAX_OPEN_CALLS))
		VECTOR_DROP_FIRST(thread->calls, 1);
	VECTOR_APPEND(thread->calls, (struct open_item){ activity, call->start, call->stack });
	activity->count++;

	struct step *step = add_step(window, thread, call->start);

	step->begins_call = true;
	if (activity->role == ROLE_POLL && thread->steps.count > 2 &&
	    step[-2].activity->role == ROLE_POLL)
		step[0].is_polling = step[-1].is_polling = step[-2].is_polling = true;
}

static void end_call(struct window *window, struct thread_steps *thread, const struct span *call)
{
	if (!thread->calls.count)
		return;

	enum role role = thread->calls.items[--thread->calls.count].activity->role;
	bool may_wait = role == ROLE_WAIT || role == ROLE_POLL || role == ROLE_TRANSFER;
	/* The thread's last event is the entry of the call in which it hung or died. */
	uint64_t end = call->state == SPAN_UNFINISHED && call->end >= window->now
			       ? MAX(window->periods.end, call->end)
			       : call->end;

	if (unlikely(window->periods.follows_toggle && !window->periods.has_regions))
		periods_cover(&window->periods, call->end);
	add_step(window, thread, end);
	window->latest_wait_end = may_wait ? end : 0;
	if (role != ROLE_OTHER && role != ROLE_POLL)
		VECTOR_APPEND(window->handovers, (struct handover){ end, thread });
}

/* The tracer notes submissions and collects times after a call's exit. That is the call's time, and
 * not the program's. An event that comes much later is from elsewhere, such as the exit. */
static void extend_call(struct window *window, struct thread_steps *thread, uint64_t time,
			bool collects)
{
	struct step *last = last_step(thread);
	uint64_t since = time - last->start;

	if (thread->steps.count == 1 || thread->calls.count ||
	    last[-1].activity->kind != PART_CALL || !step_may_block(last - 1) ||
	    since >= LONGEST_HOOK_US * window->microsecond)
		return;
	last->start = time;
	if (collects)
		thread->releasing += MIN(2 * since, LONGEST_RELEASE_US * window->microsecond);
}

static void add_range(struct window *window, struct thread_steps *thread, const struct span *range)
{
	if (range->state == SPAN_OPENING) {
		struct activity *activity =
			activity_named(window, PART_HOST, range->backend, range->name);

		if (thread->ranges.count == MOST_OPEN_RANGES)
			VECTOR_DROP_FIRST(thread->ranges, 1);
		VECTOR_APPEND(thread->ranges, (struct open_item){ activity, range->start, 0 });
		activity->count++;
		add_step(window, thread, range->start);
		return;
	}

	struct open_item *open = thread->ranges.items;
	size_t place = thread->ranges.count;

	while (place && open[place - 1].start != range->start)
		place--;
	if (!place)
		return;
	memmove(open + place - 1, open + place, (thread->ranges.count-- - place) * sizeof(*open));
	add_step(window, thread, range->end);
}

static struct device_state *device_of(struct window *window, const struct span *command)
{
	struct device_state *device = window->latest_device;

	if (device && device->pid == command->pid &&
	    window->latest_handle == command->command.subdevice)
		return device;
	device = index_get(&window->devices_by_handle,
			   INDEX_KEY(NULL, command->pid, command->command.subdevice));
	if (!device->name) {
		*device = window->unused_device;
		device->name = name_for_report(command->command.device_name);
		device->pid = command->pid;
		device->least_latency = UINT64_MAX;
		ARRAY_APPEND(window->devices, device);
	}
	window->latest_handle = command->command.subdevice;
	return window->latest_device = device;
}

/* Runtimes may compile a kernel again for each device and shape. */
static void add_to_series(struct window *window, struct path_command *launch,
			  const struct launch_shape *shape_or_null)
{
	const struct launch_shape *shape = shape_or_null ?: &(struct launch_shape){ 0 };
	const struct index_key *key =
		INDEX_KEY(NULL, (uintptr_t)launch->activity, (uintptr_t)launch->device,
			  shape->global[0], shape->global[1], shape->global[2], shape->local[0],
			  shape->local[1], shape->local[2]);
	struct launch_series *series = window->series.count < MOST_SERIES
					       ? index_get(&window->series, key)
					       : index_find(&window->series, key);

	launch->series = series;
	if (series && series->count++)
		series->later_total += launch->end - launch->start;
	else if (series)
		series->first_submit = launch->submit;
}

static void add_command(struct window *window, const struct span *span)
{
	uint64_t wait_end = window->latest_wait_end;
	uint64_t submit = MIN(span->command.call_start, span->start);
	struct path_command command = {
		.activity = activity_named(window, PART_COMMAND, span->backend, span->name),
		.kind = span->command.kind,
		.direction = span->direction,
		.bytes = span->bytes,
		.submit = submit,
		.submitted = submit,
		.start = span->start,
		.end = MAX(span->start, span->end),
		.site.stack = span->stack,
		.thread = steps_of(window, span->thread),
		.device = device_of(window, span),
		.queue = span->command.queue,
	};
	struct device_state *device = command.device;

	extend_call(window, steps_of(window, span->command.learnt_by), span->command.learnt, true);
	command.seen_end = command.end;
	if (submit < wait_end && wait_end < command.end &&
	    command.end - wait_end < CLOCK_ERROR_US * window->microsecond)
		command.seen_end = wait_end;
	command.activity->count++;
	command.activity->capped_total +=
		MIN(command.end - command.start, LONGEST_LAUNCH_US * window->microsecond);
	command.activity->total += recorded_between(window, command.start, command.end);
	if (command.kind == COMMAND_TRANSFER && command.bytes && command.bytes <= SMALL_TRANSFER) {
		command.activity->small_count++;
		command.activity->small_bytes += command.bytes;
	}
	if (command.kind == COMMAND_KERNEL)
		add_to_series(window, &command, span->command.shape);
	device->least_latency = MIN(device->least_latency, command.start - submit);
	window->first_submit = MIN(window->first_submit, submit);
	window->last_end = MAX(window->last_end, command.end);
	if (unlikely(command.start < window->start))
		device->late_busy += MIN(
			recorded_between(window, command.start, MIN(command.end, window->start)),
			ns_to_ticks(span->command.busy_ns, window->trace->clock.ns_per_tick));
	if (command.end >= window->start)
		VECTOR_APPEND(window->commands, command);
}

static void vote_for_layer(struct window *window, const struct thread_steps *thread)
{
	const char *layer = thread->calls.count ? thread->calls.items[0].activity->backend : NULL;

	if (!window->layer_lead)
		window->layer = layer;
	if (layer == window->layer || (layer && window->layer && !strcmp(layer, window->layer)))
		window->layer_lead++;
	else
		window->layer_lead--;
}

static bool take_span(void *state, const struct span *span)
{
	struct window *window = state;

	/* What runs in it is the program's own code. */
	if (span->kind == SPAN_CALL && unlikely(span_role(span) == ROLE_REGION))
		return true;
	if (span->kind == SPAN_CALL && span->state == SPAN_OPENING) {
		open_call(window, steps_of(window, span->thread), span);
	} else if (span->kind == SPAN_CALL) {
		end_call(window, steps_of(window, span->thread), span);
	} else if (span->kind == SPAN_WITHDRAWAL || span->kind == SPAN_EXCLUDED_COMMAND) {
		window->awaited_commands--;
	} else if (span->kind == SPAN_COMMAND) {
		window->awaited_commands--;
		add_command(window, span);
	} else if (span->kind == SPAN_SUBMISSION) {
		window->awaited_commands++;
		vote_for_layer(window, steps_of(window, span->thread));
		extend_call(window, steps_of(window, span->thread), span->start, false);
	} else if (span->kind == SPAN_RANGE) {
		add_range(window, steps_of(window, span->thread), span);
	} else if (span->kind == SPAN_HASH) {
		add_step(window, steps_of(window, span->thread), span->start)->activity =
			window->hashing;
		add_step(window, steps_of(window, span->thread), span->end);
	} else if (span->kind == SPAN_RECORDING) {
		periods_add_region(&window->periods, span);
	} else {
		sample_list *samples = samples_of(window, span->pid, span->tid);

		VECTOR_APPEND(*samples, (struct sample){ span->start, span->stack });
	}
	if (unlikely(window->step_count + window->commands.count > window->least_full))
		window_slide_if_full(window,
				     span->kind == SPAN_CALL && span->state == SPAN_OPENING);
	return true;
}

struct span_consumer steps_consumer(struct window *window)
{
	unsigned paired = SPAN_BIT(SPAN_CALL) | SPAN_BIT(SPAN_RANGE) | SPAN_BIT(SPAN_RECORDING);
	unsigned of_commands = SPAN_BIT(SPAN_SUBMISSION) | SPAN_BIT(SPAN_WITHDRAWAL) |
			       SPAN_BIT(SPAN_COMMAND) | SPAN_BIT(SPAN_EXCLUDED_COMMAND);

	return (struct span_consumer){ paired | of_commands | SPAN_BIT(SPAN_HASH) |
					       SPAN_BIT(SPAN_SAMPLE),
				       paired, take_span, window };
}
