/* Where a run's time went, and what to change. Times are nanoseconds, and names are as reports show
 * them. docs/explain.md gives the method. */
#pragma once

#include "xprof/base/memory.h"

#include <stdbool.h>
#include <stdint.h>

enum idle_cause {
	IDLE_HOST,
	IDLE_COMPILE,
	IDLE_ALLOCATE,
	IDLE_OTHER_CALLS,
	IDLE_MESSAGES,
	IDLE_QUEUED,
	IDLE_AFTER_LAST,
	IDLE_HASHING, /* for --hash-transfers */
	IDLE_UNKNOWN, /* no trace covers it */
	IDLE_CAUSES
};

/* The parts add up to the recorded time. */
struct device_use {
	const char *name;
	uint32_t rank, pid;
	uint64_t busy;
	uint64_t idle[IDLE_CAUSES];
};

/* A place in the user's code. Either is NULL if the run does not give it. */
struct place {
	const char *range;
	const char *line; /* "io.c:40", or a function's name if there is no line */
	bool is_before;	  /* that line has the next call */
};

/* From one command's end to the next one's start. */
struct idle_gap {
	const char *device;
	uint32_t rank;
	uint64_t start; /* since the program's launch */
	uint64_t time;
	/* What filled most of it, and for how long: a call, a range, or a command that was queued.
	 */
	enum idle_cause cause;
	const char *name;
	uint64_t filled;
	struct place place;
};

enum part_kind { PART_HOST, PART_CALL, PART_COMMAND, PART_MESSAGE, PART_KINDS };

/* All the time of one name on the critical path. */
struct path_part {
	enum part_kind kind;
	const char *name;
	uint32_t rank;
	uint64_t time;
	uint64_t hidden; /* its time beside the path, where making it shorter gains nothing */
};

struct finding {
	const char *rule;
	const char *subject;
	uint64_t saving;
	struct place place;
	const char *evidence; /* both are whole sentences */
	const char *fix;
};

struct explanation {
	bool is_from_counters; /* there is no path then, and savings are rougher */
	uint32_t ranks;
	uint64_t time; /* that was recorded; in a job, of the longest rank */

	struct device_use total;
	ARRAY(struct device_use) devices;
	ARRAY(struct idle_gap) gaps; /* the longest few, longest first */

	uint64_t path_time;
	ARRAY(struct path_part) parts;	/* longest first; one that is wholly hidden has no time */
	ARRAY(struct finding) findings; /* the greatest saving first */
	ARRAY(const char *) remarks;	/* sentences on what the run cannot tell */
	const struct job_explanation *job; /* NULL unless ranks communicated */
};

/* As JSON has them. */
extern const char *const idle_cause_names[IDLE_CAUSES];
extern const char *const part_kind_names[PART_KINDS];
/* For people: "host code". */
extern const char *const idle_cause_titles[IDLE_CAUSES];

/* The name of host time outside any range. */
#define UNNAMED_HOST "(host)"
/* After a command's name, for its time on the path before it starts. */
#define QUEUED_SUFFIX " (queued)"

uint64_t device_idle_time(const struct device_use *use);
/* "io.c:40, in range load"; "" if nothing is known. */
const char *place_text(struct place place);
/* In its place by saving; or not at all, if that is under 2% of `time`. */
void explanation_add_finding(struct explanation *explanation, struct finding finding);
