/*
 * Finds the critical path, from its end backwards: at each point, what was the last thing that had
 * to happen first? No API tells what a wait or a command depended on, so that goes by time: it is
 * what ended just before.
 */
#include "xprof/model/explain/window.h"

/* A call that is not a wait is taken to have blocked only if it was this long. */
#define LEAST_BLOCK_US 20
#define LEAST_HOLD_US 500
/* How far devices' times may be from the true order. */
#define OVERLAP_US 20
/* How many commands of other processes or queues are passed over in a search. */
#define MOST_SKIPPED 32
/* The tracer may have failed to collect this many commands that have ended. */
#define LEAST_BACKLOG 512

struct walk {
	struct window *window;
	uint64_t time;
	struct thread_steps *thread;
	struct path_command *command; /* NULL on the host */
	/* Only so many of the window's commands by their ends, and of its handovers, are left. */
	size_t commands, handovers;
};

/* From `start` to where the walk is, and moves it there. */
static void add_leg(struct walk *walk, enum piece_kind kind, uint64_t start)
{
	start = MAX(start, walk->window->start);
	if (start >= walk->time)
		return;
	VECTOR_APPEND(walk->window->legs,
		      (struct leg){ kind, start, walk->time, walk->thread, walk->command });
	walk->time = start;
}

/* The walk only goes back, and so does this. Returns how many commands had ended by then. */
static size_t ended_by(struct walk *walk, uint64_t time)
{
	struct path_command *const *by_end = walk->window->by_end.items;

	while (walk->commands && by_end[walk->commands - 1]->seen_end > time)
		walk->commands--;
	return walk->commands;
}

static void move_to_command(struct walk *walk, size_t place)
{
	walk->command = walk->window->by_end.items[place];
	walk->commands = place;
}

static bool waited_for(const struct window *window, const struct step *step, uint64_t end,
		       const struct path_command *command)
{
	uint64_t before = command->seen_end - step->start;

	return step->activity->role == ROLE_WAIT || step->is_polling ||
	       command->submit == step->start ||
	       (before >= LEAST_BLOCK_US * window->microsecond && before > end - command->seen_end);
}

/* Whether the step waited up to `end` for a command. If so, the walk moves to that. */
static bool follow_wait(struct walk *walk, const struct step *step, uint64_t end)
{
	size_t count = ended_by(walk, end);

	for (size_t place = count; place-- > 0 && count - place <= MOST_SKIPPED;) {
		const struct path_command *command = walk->window->by_end.items[place];

		if (command->seen_end <= step->start)
			break;
		if (command->device->pid != walk->thread->thread->pid)
			continue;
		if (!waited_for(walk->window, step, end, command))
			break;
		add_leg(walk, PIECE_HOST, end);
		move_to_command(walk, place);
		add_leg(walk, PIECE_RETURN, command->seen_end);
		return true;
	}
	return false;
}

/* Joins and locks are not traced. A thread that was outside the API while another worked is taken
 * to have waited for it; but if it was in a range, only if it went on soon after. */
static bool follow_other_thread(struct walk *walk, const struct step *step, uint64_t end)
{
	const struct handover *all = walk->window->handovers.items;

	while (walk->handovers && all[walk->handovers - 1].time >= end)
		walk->handovers--;
	if (!walk->handovers)
		return false;

	const struct handover *last = &all[walk->handovers - 1];

	if (last->thread == walk->thread || last->time <= step->start ||
	    (step->range && end - last->time > (end - step->start) / 8))
		return false;
	add_leg(walk, PIECE_HOST, last->time);
	walk->thread = last->thread;
	return true;
}

static void walk_thread(struct walk *walk)
{
	const struct step *first = walk->thread->steps.items;
	const struct step *step = step_at(walk->thread, walk->time - 1);
	bool has_others = walk->window->threads.count > 1;

	for (uint64_t end = walk->time; walk->commands || has_others; end = (step--)->start) {
		if (step_may_block(step) ? follow_wait(walk, step, end)
					 : has_others && step->activity->kind == PART_HOST &&
						   follow_other_thread(walk, step, end))
			return;
		if (step == first || step->start <= walk->window->start)
			break;
	}
	add_leg(walk, PIECE_HOST, 0);
}

/* The place of the command whose end let this one start, or SIZE_MAX. One of its own queue goes
 * before another that ended at about the same time. */
static size_t predecessor(struct walk *walk)
{
	const struct path_command *command = walk->command;
	struct path_command *const *by_end = walk->window->by_end.items;
	uint64_t overlap = OVERLAP_US * walk->window->microsecond;
	size_t count = ended_by(walk, walk->time + MIN(overlap, (command->end - walk->time) / 2));
	size_t found = SIZE_MAX;

	/* It started as soon as any command does. */
	if (command->start - command->submit <= 2 * command->device->least_latency &&
	    command->start - command->submit < overlap)
		return SIZE_MAX;
	for (size_t place = count; place-- > 0 && count - place <= MOST_SKIPPED;) {
		const struct path_command *other = by_end[place];

		if (other->seen_end <= command->submit ||
		    (found != SIZE_MAX && other->seen_end + overlap < by_end[found]->seen_end))
			break;
		if (other->device->pid != command->device->pid || other->start > command->start)
			continue;
		if (other->queue == command->queue)
			return place;
		if (found == SIZE_MAX)
			found = place;
	}
	return found;
}

/* When the host had done its part. A runtime may hold commands back until a later call. */
static uint64_t release_time(const struct path_command *command)
{
	const struct step *step = step_at(command->thread, command->start);
	bool is_released_late =
		step_may_block(step) && step->start > command->submitted &&
		step->start <= command->start &&
		command->start - step->start < (step->start - command->submitted) / 4;

	return is_released_late ? step->start : command->submitted;
}

static void walk_command(struct walk *walk)
{
	const struct path_command *command = walk->command;

	add_leg(walk, PIECE_COMMAND, command->start);

	size_t place = predecessor(walk);

	if (place != SIZE_MAX) {
		add_leg(walk, PIECE_QUEUED, walk->window->by_end.items[place]->seen_end);
		move_to_command(walk, place);
		return;
	}

	uint64_t released = release_time(command);

	walk->command->is_held_back =
		released - command->submitted > LEAST_HOLD_US * walk->window->microsecond;
	add_leg(walk, PIECE_QUEUED, released);
	walk->thread = command->thread;
	walk->command = NULL;
}

/* Whether the host is so far ahead that it will have to wait, beyond the window's end. */
static bool has_backlog(const struct window *window, uint64_t end)
{
	if (!window->by_end.count || window->awaited_commands < LEAST_BACKLOG)
		return false;

	const struct path_command *last = window->by_end.items[window->by_end.count - 1];
	uint64_t long_time = (end - window->start) / 8;

	return last->start - last->submit > long_time && last->seen_end + long_time > end;
}

void walk_path(struct window *window, uint64_t end, struct thread_steps *last, bool is_final)
{
	struct walk walk = {
		window, end, last, NULL, window->by_end.count, window->handovers.count
	};

	window->legs.count = 0;
	if (!is_final && has_backlog(window, end)) {
		move_to_command(&walk, window->by_end.count - 1);
		add_leg(&walk, PIECE_QUEUED, walk.command->seen_end);
	}
	while (walk.time > window->start)
		if (walk.command)
			walk_command(&walk);
		else
			walk_thread(&walk);
}
