/* A rank's critical path as it is found: pieces in time order that cover all of its time. Starts,
 * ends and lengths are in ticks of the trace's clock. Far from any command, a piece may be the sum
 * of an activity's many steps between its start and its end. */
#pragma once

#include "xprof/model/explain/explanation.h"
#include "xprof/model/spans/spans.h"

/* What takes time under one name: a function, a kernel or transfer, or a range's own host code. It
 * lasts as long as the rank's arena. */
struct activity {
	size_t number; /* from 0, for span_state_of() */
	enum part_kind kind;
	const char *name;
	const char *backend;
	bool is_hashing;       /* the tracer's, which no rule sees */
	bool is_of_layer;      /* a call of a runtime above the driver */
	enum role role;	       /* of a call */
	bool communicates;     /* it is a call of the backend that has messages */
	uint64_t count, total; /* so far, which is ahead of the path */
	uint64_t on_path;
	uint64_t needless_waits; /* of a call; see struct piece */

	/* Of a command. */
	uint64_t queued_on_path;
	uint64_t small_count, small_bytes; /* of transfers of at most SMALL_TRANSFER bytes */
	uint64_t capped_total;		   /* in which one that was held up counts for little */
	/* What so many of them cost to launch: their calls, and their wait on an idle device. */
	uint64_t launch_count, launch_total;

	/* From the latest steps_sum() that met it. */
	uint64_t sum, sum_number;
	uint64_t longest;
	const struct step *longest_step;
};

#define SMALL_TRANSFER 65536

/* Where the program was. */
struct site {
	const struct activity *range; /* the innermost, or NULL */
	uint64_t stack;		      /* or 0 */
	bool is_before;		      /* the stack is that of the next call */
	const char *call;	      /* if the stack is a sample from within this function */
};

/* A kernel's launches of one shape on one device. */
struct launch_series {
	uint64_t count;
	uint64_t first_submit;
	uint64_t later_total; /* the time that all but the first ran */
};

/* A rule's claim to a call and to the commands that it submitted. */
struct claim {
	struct waste *waste; /* or NULL */
	float share;
};

struct path_command {
	struct activity *activity;
	enum command_kind kind;
	enum direction direction;
	uint64_t bytes;
	uint64_t submit, submitted; /* the start and the end of its call */
	uint64_t start, end;
	struct site site;
	struct launch_series *series; /* of a kernel; NULL past a limit on their number */

	/* The rest is for the walk along the path. */
	bool is_held_back; /* for long, until a later call */
	bool has_call;	   /* `submitted` and the range were taken from it */
	struct thread_steps *thread;
	struct device_state *device;
	uint64_t queue;
	uint64_t seen_end; /* `end`, but no later than the wait that saw it end */
	/* Of it and those that start later on its device, the one that was submitted first. */
	const struct path_command *first_submitted;
	struct claim claim;
};

static inline bool is_first_launch(const struct path_command *command)
{
	return command->series && command->series->first_submit == command->submit;
}

enum piece_kind {
	PIECE_HOST,    /* a thread is outside the API */
	PIECE_CALL,    /* a call works */
	PIECE_QUEUED,  /* a command has nothing before it, and has not started */
	PIECE_COMMAND, /* it runs */
	PIECE_RETURN,  /* it has ended, and the call that waits for it has not returned */
};

struct piece {
	enum piece_kind kind;
	uint64_t start, end;
	uint64_t length;      /* without the time for which recording was off */
	uint64_t idle_length; /* the part of that in which the device had nothing to run */
	/* The part in which the other side, host or device, had no real work. If the piece were
	 * gone, that work would take its place. */
	uint64_t slack;
	struct activity *activity;
	struct site site;
	const struct span_thread *thread; /* for a command, the one that submitted it */
	/* The one that is queued, runs or has ended. For a call, the one that it submitted, if any.
	 */
	const struct path_command *command;
	const struct path_command *next_command;    /* that the thread submits; NULL if not known */
	bool is_before_commands, is_after_commands; /* of the whole rank */
	/* A wait after a single launch, which another launch follows with nothing read back. */
	bool is_needless_wait;
	struct claim claim;
};

struct piece_listener {
	/* A piece and its commands last only for the visit. */
	void (*take)(void *state, const struct piece *piece);
	void *state;
};
