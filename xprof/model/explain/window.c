/* Links the window's commands with their calls, has both accounted for, and drops the older ones.
 */
#include "xprof/model/explain/window.h"

#define SMALL_WINDOW_DIVISOR 32
#define SHORTEST_WINDOW_US 100

void window_begin(struct window *window, const struct trace *trace, size_t step_limit)
{
	*window = (struct window){
		.trace = trace,
		.microsecond = MAX(ns_to_ticks(1000, trace->clock.ns_per_tick), 1),
		.step_limit = step_limit,
		.least_full = step_limit / 2,
		.functions = allocate(trace->schema.events.count * sizeof(struct activity *)),
		.series.value_size = sizeof(struct launch_series),
		.thread_states.size = sizeof(struct thread_steps),
		.samples.value_size = sizeof(sample_list),
		.devices_by_handle.value_size = sizeof(struct device_state),
		.first_submit = UINT64_MAX,
	};
	window->unnamed_host = activity_named(window, PART_HOST, "", UNNAMED_HOST);
	window->hashing = activity_named(window, PART_HOST, "", "(hashing)");
	window->hashing->is_hashing = true;
	periods_begin(&window->periods, trace);
	window->start = window->periods.start;
	window->unused_device.accounted_until = window->unused_device.gap_start = window->start;
}

static void link_command(const struct window *window, struct path_command *command)
{
	struct step *step = step_of_call(command->thread, command->submit);

	if (!step)
		return;
	step->has_more_commands |= step->command != NULL;
	step->command = step->command ?: command;
	command->claim = (struct claim){ step->claimant, step->share };
	if (command->has_call)
		return;
	command->has_call = true;
	command->submitted = MIN(step_end(command->thread, step), window->now);
	command->site.range = step->range;
	/* A call that gives many commands at once costs each of them little. */
	command->activity->launch_count++;
	if (step->command == command && command->submitted > command->submit)
		command->activity->launch_total +=
			MIN(MIN(command->submitted, command->start) - command->submit,
			    LONGEST_LAUNCH_US * window->microsecond);
}

static void mark_needless_waits(struct thread_steps *thread)
{
	struct step *wait = NULL; /* after a single launch, with nothing since */
	unsigned launches = 0;	  /* since the last wait; more if anything else was done */

	FOR_EACH (step, thread->steps) {
		enum role role = step->activity->role;

		if (step->command && step->command->kind == COMMAND_KERNEL &&
		    !step->has_more_commands) {
			if (wait && !wait->is_needless_wait) {
				wait->activity->needless_waits++;
				wait->is_needless_wait = true;
			}
			wait = NULL;
			launches++;
		} else if (role == ROLE_TRANSFER || role == ROLE_MESSAGE ||
			   role == ROLE_COLLECTIVE || step->has_more_commands ||
			   (step->command && step->command->kind == COMMAND_TRANSFER)) {
			wait = NULL;
			launches += 2;
		} else if (role == ROLE_WAIT && launches) {
			wait = launches == 1 ? step : NULL;
			launches = 0;
		} else if (role == ROLE_WAIT && wait && step->begins_call &&
			   step[-1].activity == wait->activity) {
			/* A layer's wait is spent in the driver's. */
			wait = step;
		}
	}
}

static int by_start(const void *left, const void *right)
{
	const struct path_command *a = *(struct path_command *const *)left;
	const struct path_command *b = *(struct path_command *const *)right;

	return COMPARE(a->start, b->start) ?: COMPARE(a, b);
}

static int by_end(const void *left, const void *right)
{
	const struct path_command *a = *(struct path_command *const *)left;
	const struct path_command *b = *(struct path_command *const *)right;

	return COMPARE(a->seen_end, b->seen_end) ?: by_start(left, right);
}

/* Those of a single queue are in order already. */
static ALWAYS_INLINE void sort_commands(struct path_command **commands, size_t count,
					int (*order)(const void *, const void *))
{
	for (size_t i = 1; i < count; i++)
		if (order(&commands[i - 1], &commands[i]) > 0) {
			qsort(commands, count, sizeof(struct path_command *), order);
			return;
		}
}

static void prepare_commands(struct window *window)
{
	window->by_start.count = window->by_end.count = 0;
	FOR_EACH (command, window->commands) {
		link_command(window, command);
		VECTOR_APPEND(window->by_start, command);
		VECTOR_APPEND(window->by_end, command);
	}
	sort_commands(window->by_start.items, window->by_start.count, by_start);
	sort_commands(window->by_end.items, window->by_end.count, by_end);
	if (window->commands.count)
		FOR_EACH (thread, window->threads)
			mark_needless_waits(*thread);
}

/* What a ring dropped is not known, and its oldest command shows where that ends. */
static void skip_what_was_dropped(struct window *window)
{
	uint64_t start = window->commands.count ? window->first_submit : window->now;

	if (!window->trace->run->dropped_packets || window->start != window->periods.start ||
	    window->is_cut_short)
		return;
	if (!window->commands.count)
		FOR_EACH (thread, window->threads)
			start = MIN(start, step_end(*thread, (*thread)->steps.items));
	window->is_cut_short = true;
	window->start = window->periods.start = MAX(window->start, MIN(start, window->periods.end));
	window->unused_device.gap_start = window->start;
	FOR_EACH (device, window->devices)
		(*device)->gap_start = window->start;
}

static void account(struct window *window, uint64_t until, bool is_final)
{
	struct thread_steps *busiest = window->threads.items[0];
	struct thread_steps *last = busiest;

	FOR_EACH (each, window->threads) {
		struct thread_steps *thread = *each;

		if (thread->steps.count > busiest->steps.count)
			busiest = thread;
		if (last_step(thread)->start > last_step(last)->start)
			last = thread;
	}
	idle_account(window, until, busiest);
	walk_path(window, is_final ? until : MAX(until, window->now), last, is_final);
	pieces_give(window, until, is_final);
	window->start = until;
}

static void drop_steps(struct window *window, struct thread_steps *thread)
{
	size_t dropped = (size_t)(step_at(thread, window->start) - thread->steps.items);

	/* A thread whose times are damaged must not keep the window full. */
	if (thread->steps.count - dropped > window->step_limit / 2)
		dropped = thread->steps.count - window->step_limit / 2;
	if (thread->steps.capacity > 4 * thread->steps.count + 16)
		VECTOR_RESIZE(thread->steps, 2 * thread->steps.count);
	VECTOR_DROP_FIRST(thread->steps, dropped);
	FOR_EACH (step, thread->steps) {
		step->command = NULL;
		step->has_more_commands = false;
	}
	window->step_count += thread->steps.count - 1;
}

static void drop_what_is_accounted(struct window *window)
{
	size_t kept = 0;
	size_t dropped = COUNT_WHILE(window->handovers, each, each->time < window->start);

	VECTOR_DROP_FIRST(window->handovers, dropped);
	FOR_EACH (command, window->commands)
		if (command->end > window->start && kept < window->step_limit / 8 * 3)
			window->commands.items[kept++] = *command;
	window->commands.count = kept;
	window->step_count = 0;
	FOR_EACH (thread, window->threads)
		drop_steps(window, *thread);
	window->step_count = MIN(window->step_count, window->step_limit / 2);
	FOR_EACH (samples, window->sample_lists) {
		dropped = COUNT_WHILE(**samples, sample, sample->time < window->start);
		VECTOR_DROP_FIRST(**samples, dropped);
	}
	window->cut = 0;
}

/* Accounts for the time up to `until`, or for most commands if those fill the window, and drops it.
 */
static void slide(struct window *window, uint64_t until)
{
	skip_what_was_dropped(window);
	prepare_commands(window);
	if (window->commands.count > window->step_limit / 2)
		until = window->by_end.items[window->by_end.count / 4 * 3]->end;
	account(window, MAX(until, window->start), false);
	drop_what_is_accounted(window);
	window->has_slid = true;
	window->least_full = window->step_limit / SMALL_WINDOW_DIVISOR + 4 * window->threads.count;
	window->least_full = MIN(window->least_full, window->step_limit / 2);
}

/* A long trace is read faster with a small window, which stays in the processor's cache. That will
 * do whenever no command is under way, since the path then surely passes through the host. */
void window_slide_if_full(struct window *window, bool opens_call)
{
	if (!window->cut && window->step_count > window->step_limit / 4 * 3)
		window->cut = window->now;
	if (window->step_count > window->step_limit ||
	    window->commands.count > window->step_limit / 2) {
		slide(window, window->cut);
	} else if (window->has_slid && opens_call && !window->awaited_commands &&
		   window->now > window->start + SHORTEST_WINDOW_US * window->microsecond) {
		slide(window, window->now - (window->now - window->start) / 8);
	}
}

void window_end(struct window *window)
{
	static const struct span_thread no_thread;

	if (!window->threads.count)
		steps_of(window, &no_thread);
	skip_what_was_dropped(window);
	prepare_commands(window);
	account(window, MAX(window->periods.end, window->start), true);
	idle_end(window);

	FOR_EACH (thread, window->threads) {
		free((*thread)->steps.items);
		free((*thread)->calls.items);
		free((*thread)->ranges.items);
	}
	FOR_EACH (samples, window->sample_lists)
		free((*samples)->items);
	FOR_EACH (device, window->devices)
		free((*device)->commands.items);
	free(window->periods.all.items);
	free(window->summed.items);
	free(window->handovers.items);
	free(window->commands.items);
	free(window->by_start.items);
	free(window->by_end.items);
	free(window->legs.items);
}
