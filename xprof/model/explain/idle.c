/* Gives every instant of each device to its work, or to one cause of its being idle. */
#include "xprof/model/explain/window.h"

static enum idle_cause cause_of(const struct activity *activity)
{
	if (activity->kind == PART_HOST)
		return activity->is_hashing ? IDLE_HASHING : IDLE_HOST;
	if (activity->communicates)
		return IDLE_MESSAGES;
	switch (activity->role) {
	case ROLE_COMPILE:
		return IDLE_COMPILE;
	case ROLE_ALLOCATE:
	case ROLE_FREE:
		return IDLE_ALLOCATE;
	default:
		return IDLE_OTHER_CALLS;
	}
}

static void offer_filler(struct device_state *device, struct filler filler)
{
	if (filler.activity == device->filler.activity)
		device->filler.ticks += filler.ticks;
	else if (filler.ticks > device->filler.ticks)
		device->filler = filler;
}

/* Accounts for the device's idle time up to `until`. `next` is the command that is submitted first
 * of those to come, if one is known. */
static void add_idle_time(struct window *window, struct device_state *device, uint64_t until,
			  const struct path_command *next, struct thread_steps *thread,
			  bool may_be_long)
{
	uint64_t from = device->accounted_until;

	if (until <= from)
		return;

	uint64_t submit = next ? MIN(MAX(next->submit, from), until) : until;
	uint64_t queued = recorded_between(window, submit, until);
	const struct activity *most = NULL;

	steps_sum(window, thread, from, submit);
	FOR_EACH (activity, window->summed) {
		device->gap[cause_of(*activity)] += (*activity)->sum;
		most = most && most->sum >= (*activity)->sum ? most : *activity;
	}
	device->gap[IDLE_QUEUED] += queued;
	device->accounted_until = until;
	if (may_be_long && most)
		offer_filler(device,
			     (struct filler){
				     most, cause_of(most),
				     site_of_step(window, thread, most->longest_step, from, submit),
				     most->sum });
	if (may_be_long && next)
		offer_filler(device,
			     (struct filler){ next->activity, IDLE_QUEUED, next->site, queued });
}

static void keep_gap_if_long(struct window *window, const struct device_state *device, uint64_t end)
{
	struct found_gap gap = { device, device->gap_start,
				 recorded_between(window, device->gap_start, end), device->filler };
	struct found_gap *place = &window->gaps[GAPS_KEPT - 1];

	if (gap.length <= place->length || !gap.filler.activity)
		return;
	for (; place > window->gaps && place[-1].length < gap.length; place--)
		*place = place[-1];
	*place = gap;
}

static void end_gap(struct window *window, struct device_state *device,
		    const struct path_command *command)
{
	const struct path_command *next = command->first_submitted;
	uint64_t launched = MAX(command->submitted, device->gap_start);

	add_idle_time(window, device, command->start, next, next->thread,
		      command->start - device->gap_start > window->gaps[GAPS_KEPT - 1].length);
	keep_gap_if_long(window, device, command->start);
	for (size_t cause = 0; cause < IDLE_CAUSES; cause++) {
		device->idle[cause] += device->gap[cause];
		device->gap[cause] = 0;
	}
	device->filler = (struct filler){ 0 };
	if (command->start > launched)
		command->activity->launch_total +=
			MIN(command->start - launched, LONGEST_LAUNCH_US * window->microsecond);
}

static void find_first_submitted(const struct device_state *device)
{
	const struct path_command *first = NULL;

	for (size_t i = device->commands.count; i-- > 0;) {
		struct path_command *command = device->commands.items[i];

		if (!first || command->submit <= first->submit)
			first = command;
		command->first_submitted = first;
	}
}

static void account_device(struct window *window, struct device_state *device, uint64_t until,
			   struct thread_steps *busiest)
{
	find_first_submitted(device);
	FOR_EACH (each, device->commands) {
		const struct path_command *command = *each;
		uint64_t end = MIN(command->end, until);

		if (command->start >= until) {
			add_idle_time(window, device, until, command->first_submitted,
				      command->first_submitted->thread, true);
			return;
		}
		if (command->start > device->gap_start)
			end_gap(window, device, command);
		device->busy += recorded_between(window, device->accounted_until, end);
		device->accounted_until = MAX(device->accounted_until, end);
		device->gap_start = MAX(device->gap_start, end);
		device->submitter = command->thread;
	}
	if (device->submitter && busiest->thread->pid != device->pid)
		busiest = device->submitter;
	add_idle_time(window, device, until, NULL, busiest, true);
}

void idle_account(struct window *window, uint64_t until, struct thread_steps *busiest)
{
	FOR_EACH (device, window->devices)
		(*device)->commands.count = 0;
	FOR_EACH (command, window->by_start)
		VECTOR_APPEND((*command)->device->commands, *command);
	FOR_EACH (device, window->devices)
		account_device(window, *device, until, busiest);
	add_idle_time(window, &window->unused_device, until, NULL, busiest, true);
}

/* Which instants those were is forgotten, so each cause gives its share. */
static void make_room_for_late_commands(struct device_state *device)
{
	uint64_t idle = 0;

	for (size_t cause = 0; cause < IDLE_CAUSES; cause++)
		idle += device->idle[cause];
	for (size_t cause = 0; cause < IDLE_CAUSES && idle; cause++) {
		double share = MIN((double)device->late_busy / (double)idle, 1);
		uint64_t moved = (uint64_t)(share * (double)device->idle[cause]);

		moved = MIN(moved, device->idle[cause]);
		device->idle[cause] -= moved;
		device->busy += moved;
	}
}

void idle_end(struct window *window)
{
	FOR_EACH (each, window->devices) {
		struct device_state *device = *each;

		keep_gap_if_long(window, device, window->start);
		/* Work that was submitted while recording was on may be queued at its end. */
		for (size_t cause = 0; cause < IDLE_CAUSES; cause++)
			device->idle[cause == IDLE_QUEUED || cause == IDLE_HASHING
					     ? cause
					     : IDLE_AFTER_LAST] += device->gap[cause];
		make_room_for_late_commands(device);
	}
}
