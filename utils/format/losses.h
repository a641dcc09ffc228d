/* What a run lost and why. It is in the control file, which exists before anything can fail. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* These numbers are stored, so a new cause goes at the end. xprof/model/notes/loss_notes.c words
 * them. */
enum loss_cause {
	LOSS_COUNTER_FILE = 1, /* it could not be made, grow or be mapped */
	LOSS_COUNTER_LIMIT,    /* it has reached COUNTERS_MAX_SIZE */
	LOSS_TRACE_FILE,
	LOSS_MEMORY,
	LOSS_OTHER_USER,   /* a file is out of reach, since the process has changed its user */
	LOSS_OTHER_ROOT,   /* likewise its root directory */
	LOSS_NESTED_EVENT, /* a signal handler made an event while its thread was writing one */
	LOSS_LTTNG_ADD_ON,
	LOSS_LTTNG_SESSION, /* no session takes the event */
	/* After these it is not known how many records are missing, if any. */
	LOSS_CALL_LEFT, /* a call was left without returning; later ones may be missing */
	LOSS_PROGRAMS_OF_OTHER_USER, /* what a process started after that change is not traced */
	LOSS_PROGRAMS_IN_OTHER_ROOT,
	LOSS_CAUSE_END
};

#define MAX_LOSS_KINDS 32

/* All losses of one cause and error. */
struct loss {
	uint32_t kind; /* from loss_kind(); 0 while the entry is free */
	uint32_t pid;  /* of the first process that had it */
	uint64_t count;
};

static inline uint32_t loss_kind(enum loss_cause cause, int error)
{
	return (uint32_t)cause << 16 | (uint16_t)error;
}

static inline enum loss_cause loss_cause_of(const struct loss *loss)
{
	return (enum loss_cause)(loss->kind >> 16);
}

static inline int loss_error_of(const struct loss *loss)
{
	return (uint16_t)loss->kind;
}

static inline bool loss_is_of_a_record(enum loss_cause cause)
{
	return cause < LOSS_CALL_LEFT || cause > LOSS_PROGRAMS_IN_OTHER_ROOT;
}

_Static_assert(sizeof(struct loss) == 16, "stored layout");
