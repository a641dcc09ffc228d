/*
 * What the files that follow one rank's trace share.
 *
 * A command's times come long after its call, and the critical path is found from its end. So the
 * latest calls and commands are kept in a window. When that is full, the path is walked back
 * through all of it, and its older part is accounted for and dropped. Times are in ticks.
 */
#pragma once

#include "xprof/model/explain/periods.h"
#include "xprof/model/explain/pieces.h"

#define GAPS_KEPT 5
/* For so long before a submission, the host is taken to work for that. */
#define PREPARING_US 20
/* More than this is a stall, and not what a launch costs. */
#define LONGEST_LAUNCH_US 100

/* What a thread does from `start` until its next step. */
struct step {
	uint64_t start;
	struct activity *activity;
	struct activity *range; /* the innermost, or NULL */
	uint64_t stack;
	const struct path_command *command; /* the first that it submitted, once they are linked */
	struct waste *claimant;
	float share;
	bool begins_call;
	bool is_polling; /* a poll, or the host's time between two */
	bool has_more_commands;
	bool is_needless_wait;
};

struct open_item {
	struct activity *activity;
	uint64_t start, stack;
};

struct sample {
	uint64_t time, stack;
};

typedef VECTOR(struct sample) sample_list;

struct thread_steps {
	const struct span_thread *thread;
	VECTOR(struct step) steps; /* the first begins before the window */
	size_t hint;		   /* where the latest search ended */
	VECTOR(struct open_item) calls, ranges;
	/* After collecting commands the tracer releases their events, which the trace does not
	 * show. This is about how long that takes. */
	uint64_t releasing;
};

/* The end of a call that gave or awaited device work. Other threads may have waited for it. */
struct handover {
	uint64_t time;
	struct thread_steps *thread;
};

/* What filled most of a gap. */
struct filler {
	const struct activity *activity;
	enum idle_cause cause;
	struct site site;
	uint64_t ticks;
};

struct device_state {
	const char *name;
	uint32_t pid;
	uint64_t busy, idle[IDLE_CAUSES];
	uint64_t accounted_until;
	uint64_t late_busy; /* of commands that came when their time was accounted for as idle */
	uint64_t least_latency;
	struct thread_steps *submitter;		/* the latest */
	VECTOR(struct path_command *) commands; /* of the window, by start */

	/* Of the gap that is open. It is "after the last" unless a command follows. */
	uint64_t gap_start;
	uint64_t gap[IDLE_CAUSES];
	struct filler filler;
};

struct found_gap {
	const struct device_state *device;
	uint64_t start, length;
	struct filler filler;
};

/* A stretch of the path: on a thread, over any number of steps; or in one state of a command. */
struct leg {
	enum piece_kind kind; /* PIECE_HOST for a thread's */
	uint64_t start, end;
	struct thread_steps *thread; /* for a command, the one that waits for it in the end */
	const struct path_command *command;
};

struct window {
	const struct trace *trace;
	uint64_t microsecond;
	struct periods periods;
	uint64_t start;	   /* all before it is accounted for */
	bool is_cut_short; /* a ring dropped the trace's beginning */
	uint64_t now;
	uint64_t cut; /* where the part that is dropped next may end; 0 until that is known */
	size_t step_count, step_limit;
	size_t least_full; /* with no more steps and commands than this, it does not slide */
	bool has_slid;
	int64_t awaited_commands; /* submitted, and not yet given */
	/* The backend of the outermost call around most submissions, by a running vote. NULL if
	 * most are in none, since the program calls the driver itself. */
	const char *layer;
	uint64_t layer_lead;

	ARRAY(struct activity *) activities;
	struct index activities_by_name;
	struct activity **functions; /* by their index in the schema */
	struct activity *unnamed_host, *hashing;
	struct named_activity *latest_named[PART_KINDS];
	struct index series;

	struct span_states thread_states;
	ARRAY(struct thread_steps *) threads;
	VECTOR(struct activity *) summed; /* by the latest steps_sum() */
	uint64_t sum_count;
	VECTOR(struct handover) handovers;
	uint64_t latest_wait_end; /* 0 if the latest call to end could not have waited */
	struct index samples;
	ARRAY(sample_list *) sample_lists;

	struct index devices_by_handle;
	ARRAY(struct device_state *) devices;
	struct device_state *latest_device;
	uint64_t latest_handle;
	struct device_state unused_device; /* from which one starts at its first command */
	struct found_gap gaps[GAPS_KEPT];

	VECTOR(struct path_command) commands;
	VECTOR(struct path_command *) by_start, by_end;
	uint64_t first_submit, last_end; /* of all commands so far */
	VECTOR(struct leg) legs;	 /* the latest first */
	struct piece_listener listener;
};

/* window.c */

/* `step_limit` is the window's size; a call is two steps. */
void window_begin(struct window *window, const struct trace *trace, size_t step_limit);
/* Then accounts for the older part, and drops it. */
void window_slide_if_full(struct window *window, bool opens_call);
/* Accounts for the rest, and frees all that is in no arena. */
void window_end(struct window *window);

/* steps.c */

struct span_consumer steps_consumer(struct window *window);
struct thread_steps *steps_of(struct window *window, const struct span_thread *thread);
/* The last that starts at that time or before, or else the first. */
struct step *step_at(struct thread_steps *thread, uint64_t time);
/* NULL if that call is not in the window. */
struct step *step_of_call(struct thread_steps *thread, uint64_t call_start);

/* Lists in `summed` what the thread did between the two times, and gives each activity its sum. */
void steps_sum(struct window *window, struct thread_steps *thread, uint64_t from, uint64_t to);

static inline struct step *last_step(const struct thread_steps *thread)
{
	return &thread->steps.items[thread->steps.count - 1];
}

static inline uint64_t step_end(const struct thread_steps *thread, const struct step *step)
{
	return step < last_step(thread) ? step[1].start : UINT64_MAX;
}

static inline bool step_may_block(const struct step *step)
{
	enum role role = step->activity->role;

	return role == ROLE_WAIT || role == ROLE_TRANSFER || role == ROLE_SUBMIT ||
	       role == ROLE_FREE || step->is_polling;
}

/* Those that overlap the time from `from` to `to`. */
#define FOR_EACH_STEP(step, thread, from, to)                                                \
	for (struct step * (step) = step_at(thread, from);                                   \
	     (step) < (thread)->steps.items + (thread)->steps.count && (step)->start < (to); \
	     (step)++)

/* activities.c */

struct activity *activity_named(struct window *window, enum part_kind kind, const char *backend,
				const char *stored_name);
struct activity *activity_add_function(struct window *window, const struct span *call);

static inline uint64_t recorded_between(const struct window *window, uint64_t from, uint64_t to)
{
	return periods_between(&window->periods, from, to);
}

static inline uint64_t step_length(const struct window *window, const struct thread_steps *thread,
				   const struct step *step, uint64_t from, uint64_t to)
{
	return recorded_between(window, MAX(step->start, from), MIN(step_end(thread, step), to));
}

/* idle.c */

/* `busiest` is the thread to go by where no command follows. */
void idle_account(struct window *window, uint64_t until, struct thread_steps *busiest);
void idle_end(struct window *window);

/* walk.c */

/* Finds the legs from the window's start to `end`. `last` is the thread that ends the path. */
void walk_path(struct window *window, uint64_t end, struct thread_steps *last, bool is_final);

/* pieces.c */

void pieces_give(struct window *window, uint64_t until, bool is_final);

/* sites.c */

sample_list *samples_of(struct window *window, uint32_t pid, uint32_t tid);
/* Of that part of a step. */
struct site site_of_step(struct window *window, const struct thread_steps *thread,
			 const struct step *step, uint64_t from, uint64_t to);
struct place place_of_site(const struct run *run, struct site site);
