/* Cuts the path's legs into pieces, and gives them to the listener in time order. */
#include "xprof/model/explain/window.h"

/* A command that is shorter hides nothing: it goes away with the call that submits it. */
#define BRIEF_COMMAND_US 10
#define LEAST_PLAIN_STEPS 16
/* Fewer are no habit. */
#define LEAST_NEEDLESS_WAITS 8

/* Goes through the window's commands that last at least so long, by their starts. */
struct busy_cursor {
	uint64_t least_length;
	size_t next;
	uint64_t busy_until;
};

struct giving {
	struct window *window;
	bool is_final, has_stacks;
	struct busy_cursor any, lasting;
	struct piece piece;
};

/* Where the device stops having nothing to run before that command. The cursor over all commands
 * does not count the time for which it was queued, unless the runtime held it back for a later
 * call. */
static inline uint64_t idle_until(const struct busy_cursor *cursor,
				  const struct path_command *command)
{
	return cursor->least_length || command->is_held_back ? command->start : command->submit;
}

/* For how long none of them ran between the two times, which must not go back. */
static inline uint64_t idle_between(const struct window *window, struct busy_cursor *cursor,
				    uint64_t from, uint64_t to)
{
	uint64_t idle = 0;

	for (; cursor->next < window->by_start.count; cursor->next++) {
		const struct path_command *command = window->by_start.items[cursor->next];

		if (command->start >= to) {
			to = MIN(to, idle_until(cursor, command));
			break;
		}
		if (command->end - command->start < cursor->least_length)
			continue;
		idle += recorded_between(window, MAX(from, cursor->busy_until),
					 idle_until(cursor, command));
		cursor->busy_until = MAX(cursor->busy_until, command->end);
	}
	return idle + recorded_between(window, MAX(from, cursor->busy_until), to);
}

/* The time for which a thread did work of its own, and did not only feed or await the device. */
static uint64_t own_work_between(const struct window *window, struct thread_steps *thread,
				 uint64_t from, uint64_t to)
{
	uint64_t work = 0;

	FOR_EACH_STEP (step, thread, from, to) {
		enum role role = step->activity->role;

		if ((step->activity->kind == PART_HOST && !step->is_polling) ||
		    role == ROLE_COMPILE || role == ROLE_MESSAGE || role == ROLE_COLLECTIVE)
			work += step_length(window, thread, step, from, to);
	}
	return work;
}

static inline bool begin_piece(struct giving *giving, enum piece_kind kind, uint64_t from,
			       uint64_t to)
{
	const struct window *window = giving->window;
	struct piece *piece = &giving->piece;

	piece->kind = kind;
	piece->start = from;
	piece->end = to;
	piece->length = recorded_between(window, from, to);
	piece->idle_length = idle_between(window, &giving->any, from, to);
	piece->is_before_commands = to <= window->first_submit;
	piece->is_after_commands = giving->is_final && from >= window->last_end;
	return piece->length;
}

static inline void give_piece(struct giving *giving)
{
	struct piece *piece = &giving->piece;

	if (piece->kind == PIECE_QUEUED)
		piece->activity->queued_on_path += piece->length;
	else
		piece->activity->on_path += piece->length;
	if (!piece->activity->is_hashing)
		giving->window->listener.take(giving->window->listener.state, piece);
}

static inline void describe_step(struct giving *giving, const struct thread_steps *thread,
				 const struct step *step)
{
	struct piece *piece = &giving->piece;

	piece->activity = step->activity;
	piece->site = (struct site){ .range = step->range, .stack = step->stack };
	/* These have no stacks of their own. */
	if (giving->has_stacks &&
	    (step->activity->kind == PART_HOST || step->activity->role == ROLE_COMPILE))
		piece->site = site_of_step(giving->window, thread, step, piece->start, piece->end);
	piece->thread = thread->thread;
	piece->is_needless_wait =
		step->is_needless_wait && step->activity->needless_waits >= LEAST_NEEDLESS_WAITS;
	piece->claim = (struct claim){ step->claimant, step->share };
}

static bool is_plain(const struct step *step)
{
	enum role role = step->activity->role;

	return !step->claimant &&
	       (role == ROLE_OTHER || role == ROLE_MESSAGE || role == ROLE_COLLECTIVE);
}

/* Most steps of a program with many calls are far from any command, and no rule tells one from the
 * next. Those up to `end` become one piece for each activity. Returns where they end. */
static uint64_t give_plain_steps(struct giving *giving, struct thread_steps *thread,
				 const struct step *step, const struct path_command *next,
				 uint64_t from, uint64_t end)
{
	struct window *window = giving->window;
	struct piece *piece = &giving->piece;
	const struct step *first = step;

	while (step < last_step(thread) && step[1].start <= end && is_plain(step) && !step->command)
		step++;
	if (step - first < LEAST_PLAIN_STEPS)
		return from;
	begin_piece(giving, PIECE_HOST, from, step->start);
	steps_sum(window, thread, from, step->start);
	FOR_EACH (each, window->summed) {
		describe_step(giving, thread, (*each)->longest_step);
		piece->kind = (*each)->kind == PART_HOST ? PIECE_HOST : PIECE_CALL;
		piece->length = piece->idle_length = piece->slack = (*each)->sum;
		piece->command = NULL;
		piece->next_command = next;
		give_piece(giving);
	}
	return step->start;
}

/* How far steps may be given together: while no command runs or is being prepared. */
static uint64_t plain_until(const struct giving *giving, const struct step *submitting,
			    uint64_t from, uint64_t end)
{
	const struct window *window = giving->window;

	if (giving->any.busy_until > from || window->trace->run->description.sample_hz)
		return from;
	if (giving->any.next < window->by_start.count)
		end = MIN(end, window->by_start.items[giving->any.next]->submit);
	if (submitting->command)
		end = MIN(end, submitting->start -
				       MIN(submitting->start, PREPARING_US * window->microsecond));
	return end;
}

static void give_steps(struct giving *giving, const struct leg *leg, uint64_t end)
{
	struct thread_steps *thread = leg->thread;
	const struct step *step = step_at(thread, leg->start);
	const struct step *submitting = step;
	struct piece *piece = &giving->piece;

	for (uint64_t from = leg->start, to; from < end; from = MAX(from, to)) {
		for (submitting = MAX(submitting, step); !submitting->command &&
							 submitting < last_step(thread) &&
							 submitting->start < end;)
			submitting++;
		to = submitting - step < LEAST_PLAIN_STEPS
			     ? from
			     : give_plain_steps(giving, thread, step, submitting->command, from,
						plain_until(giving, submitting, from, end));
		if (to > from) {
			step = step_at(thread, to);
			continue;
		}
		to = MIN(step_end(thread, step), end);
		if (begin_piece(giving, step->activity->kind == PART_HOST ? PIECE_HOST : PIECE_CALL,
				from, to)) {
			describe_step(giving, thread, step);
			piece->slack = idle_between(giving->window, &giving->lasting, from, to);
			piece->command = step->command;
			piece->next_command = submitting->command;
			give_piece(giving);
		}
		step++;
	}
}

static void give_command(struct giving *giving, const struct leg *leg, uint64_t end)
{
	const struct path_command *command = leg->command;
	struct piece *piece = &giving->piece;

	if (!begin_piece(giving, leg->kind, leg->start, end))
		return;
	if (leg->kind == PIECE_RETURN) {
		describe_step(giving, leg->thread, step_at(leg->thread, leg->start));
		piece->slack = piece->length;
		piece->claim = piece->claim.waste ? piece->claim : command->claim;
	} else {
		piece->activity = command->activity;
		piece->site = command->site;
		piece->thread = command->thread->thread;
		piece->is_needless_wait = false;
		piece->slack = piece->length -
			       own_work_between(giving->window, leg->thread, leg->start, end);
		piece->claim = command->claim;
	}
	piece->command = command;
	piece->next_command = NULL;
	give_piece(giving);
}

void pieces_give(struct window *window, uint64_t until, bool is_final)
{
	struct giving giving = { .window = window,
				 .is_final = is_final,
				 .has_stacks = window->trace->run->stacks->all.count,
				 .lasting.least_length = BRIEF_COMMAND_US * window->microsecond };

	for (size_t i = window->legs.count; i-- > 0 && window->legs.items[i].start < until;) {
		const struct leg *leg = &window->legs.items[i];

		if (leg->kind == PIECE_HOST)
			give_steps(&giving, leg, MIN(leg->end, until));
		else
			give_command(&giving, leg, MIN(leg->end, until));
	}
}
