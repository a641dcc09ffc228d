/*
 * A process's counter file: a header, then records that are appended once and updated in place.
 * Records refer to earlier ones by their offset in the file; 0 is "none".
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "utils/format/clock.h"
#include "utils/format/schedule.h"

#define COUNTERS_MAGIC "THAPIcnt"
/* Records are whole cache lines, so that threads never share one. */
#define RECORD_UNIT 64
#define COUNTERS_MAX_SIZE (64u << 20)

struct counters_header {
	char magic[8];
	uint32_t version;
	uint32_t pid;	 /* unique in the run; see pid_namespace.h */
	uint32_t used;	 /* stored after the record that it covers */
	uint32_t exited; /* the process went through exit() */
	struct clock_pair run_start;
	struct clock_pair latest;
	char hostname[72];
};

enum record_kind {
	RECORD_NAME = 1,
	RECORD_THREAD,
	RECORD_DEVICE,
	RECORD_CALLS,	 /* counter_row, in ticks */
	RECORD_COMMANDS, /* counter_row, in nanoseconds; may be followed by a launch_shape */
	RECORD_TRAFFIC,	 /* counter_row, in bytes */
	RECORD_GAP,
	RECORD_RANGES, /* counter_row, in ticks, and a range_tail */
	RECORD_MARKS,  /* counter_row, of zeros */
	RECORD_FILE,
	RECORD_STACK,
	RECORD_CALLER,
	/* Since format 2, whose readers pass over later kinds. */
	RECORD_PROCESS,
	RECORD_ERROR,
	RECORD_THREAD_NAME,
	RECORD_THREAD_LABEL,
	RECORD_QUEUE_NAME,
	RECORD_PROGRAM_NAME, /* a thread_name_record with the name that the process started with */
	RECORD_DISTRIBUTION,
	RECORD_BUCKETS,
	RECORD_FEW_TIMES,
	RECORD_MEMORY = 24,
	RECORD_LABELLED_MEMORY = 28,
	RECORD_KIND_END
};

struct record_head {
	uint16_t kind;
	uint16_t units;
};

struct name_record {
	struct record_head head;
	char text[]; /* ends with NUL */
};

/* The first record of a file. */
struct process_record {
	struct record_head head;
	uint32_t own_pid; /* as the process knows it. The file's name is this, and created_ns */
	uint64_t pid_namespace; /* 0 if it is iprof's, or unknown */
	uint64_t created_ns;
	struct switch_time switch_time;
};

/* Calls nest through layers and callbacks. Deeper ones reuse the places of outer ones. */
#define CALL_DEPTHS 4

struct thread_record {
	struct record_head head;
	uint32_t tid;	  /* 0 once the record serves several threads, one after another */
	uint32_t threads; /* how many it has served */
	/* The name of the call that the thread is in, or 0; plus its depth, modulo CALL_DEPTHS. */
	uint32_t current_call;
	uint64_t call_start_ticks[CALL_DEPTHS];
	uint32_t latest_tid;
	uint32_t latest_error; /* the newest of its error records */
};

#define THREAD_NAME_SIZE 16

/* A later one for the same thread replaces it. */
struct thread_name_record {
	struct record_head head;
	uint32_t tid;
	char name[THREAD_NAME_SIZE];
};

/* A name that the program gave through an annotation. It goes before the system's. */
struct thread_label_record {
	struct record_head head;
	uint32_t tid;
	uint32_t name;
};

/* For the queue that had this handle at these times. A later one with the same start replaces it.
 */
struct queue_name_record {
	struct record_head head;
	uint32_t name; /* 0 if it has the name of `same_as` */
	uint64_t queue;
	uint64_t same_as;
	uint64_t since_ticks;
	uint64_t until_ticks; /* 0 until it is destroyed */
};

/* The calls of a row that failed with one status. */
struct error_record {
	struct record_head head;
	uint32_t row;
	uint32_t name;	/* of the status */
	uint32_t older; /* the thread's previous error record */
	int64_t status;
	uint64_t calls;
	uint64_t ticks;
};

/* The name of the status of a call that fails by returning NULL. */
#define NULL_STATUS_NAME "NULL"

struct device_record {
	struct record_head head;
	uint32_t name;
	uint64_t handle;
	uint64_t subdevice_handle; /* equals handle for a whole device */
	uint64_t busy_ns;	   /* overlapping commands count once */
	uint32_t busy_is_upper_bound;
	uint32_t unused;
};

/* Device memory: of a device, of a function's calls from one stack, or of the whole process. The
 * last has no backend, and only `since_ns` and a peak. */
struct memory_record {
	struct record_head head;
	uint32_t backend; /* a name */
	uint32_t name;	  /* the device's, or with a stack the function's */
	uint32_t stack;
	union {
		uint64_t handle;
		uint64_t since_ns; /* its first allocation, on the monotonic clock */
	};
	uint64_t subdevice_handle;
	union {
		uint64_t peak;
		uint64_t allocated; /* all the bytes of a stack */
	};
	uint64_t allocations;
	uint64_t not_freed;
	uint64_t not_freed_count;
};

/* A process's allocations under one label. */
struct labelled_memory_record {
	struct record_head head;
	uint32_t backend; /* a name */
	uint32_t name;
	uint32_t unused;
	uint64_t allocations;
	uint64_t bytes;
	uint64_t peak;
};

enum direction { DIRECTION_OTHER, DIRECTION_H2D, DIRECTION_D2H, DIRECTION_D2D, DIRECTION_COUNT };

enum command_kind { COMMAND_OTHER, COMMAND_KERNEL, COMMAND_TRANSFER };

/* Of a transfer. It is known in a trace, from this size on, where the device
 * copies faster from pinned memory. */
enum host_memory { HOST_MEMORY_UNKNOWN, HOST_MEMORY_PAGEABLE, HOST_MEMORY_PINNED };
#define LARGE_TRANSFER (64u << 10)

enum build_product { BUILD_OF_PROGRAM, BUILD_OF_KERNEL };

/* In place of a backend's name, for the ranges and marks of thapi.h. */
#define OWN_ANNOTATIONS "thapi"

struct counter_row {
	struct record_head head;
	uint32_t backend; /* a name */
	uint32_t name;
	uint32_t thread;
	uint32_t device;
	uint32_t direction;
	/* A call is either measured or failed.
	 * A command or a range is submitted, and later measured. */
	union {
		uint64_t failed;
		uint64_t submitted;
	};
	uint64_t measured;
	uint64_t total;
	uint64_t min;
	uint64_t max;
};

/* It belongs to the row of calls, commands or ranges that comes right after it, and has its unit.
 */
struct distribution_record {
	struct record_head head;
	uint32_t newest_buckets;
	uint64_t first;	       /* the one time that is in no bucket */
	uint64_t first_start;  /* in ticks; UINT64_MAX until there is one */
	uint64_t squares[2];   /* the sum of those of all times; the low word first */
	uint8_t lacks_buckets; /* there was no room for some */
	uint8_t command_kind;
	uint16_t unused;
	uint16_t usual_least, usual_width; /* only for the recording process */
	union {
		struct {
			uint64_t nested_ticks;	/* of the calls that were made inside another */
			uint32_t *short_counts; /* only for the recording process */
		};
		struct {
			uint64_t queued_ticks; /* of commands, from submission to start */
			uint64_t timed_bytes;
		};
	};
};

static inline unsigned __int128 distribution_squares(const struct distribution_record *record)
{
	return (unsigned __int128)record->squares[1] << 64 | record->squares[0];
}

/* Of two that start together the longer is the first, so that the order of counting has no say. */
static inline bool time_comes_first(uint64_t time, uint64_t start, uint64_t first,
				    uint64_t first_start)
{
	return start < first_start || (start == first_start && time > first);
}

/* The start of a row's histogram, and all that most rows need. */
struct few_times_record {
	struct record_head head;
	uint32_t row;
	uint16_t buckets[28]; /* of each time, plus one; 0 for none */
};

/* A part of a row's histogram; see buckets.h. Counts of one bucket in several records add up. */
struct buckets_record {
	struct record_head head;
	uint32_t row;
	uint32_t older; /* the row's previous record of either kind */
	uint32_t first; /* the number of a bucket */
	uint32_t counts[];
};

/* In the API's own terms. A local size of zero was left to the runtime. */
struct launch_shape {
	uint64_t global[3];
	uint64_t local[3];
};

enum range_flags {
	RANGE_IS_STARTED = 1,  /* and ended, in place of pushed and popped */
	RANGE_ENDS_AT_EXIT = 2 /* its thread may still be about to pop it when the process exits */
};

struct range_tail {
	uint64_t device_ns;
	uint64_t other_threads_ns; /* the device time of what they submitted, if it is started */
	uint64_t open_ticks; /* the sum of the starts of those that are open, if they end at exit */
	uint64_t flags;
};

/* A program or library. */
struct file_record {
	struct record_head head;
	uint32_t path;	     /* a name */
	uint64_t changed_ns; /* its time of modification, or 0 */
};

struct stored_frame {
	union {
		uint64_t address; /* a return address, as the file's own tables have it */
		struct {	  /* of Python's */
			uint32_t line;
			uint32_t source; /* a name */
		};
	};
	uint32_t file;	   /* 0 for code in no file, and for Python's */
	uint32_t function; /* a name for a frame of Python's, and else 0 */
};

struct stack_record {
	struct record_head head;
	uint32_t count;
	uint64_t id;
	struct stored_frame frames[]; /* innermost first */
};

/* The part of a row of calls or commands that came from one stack, in that row's unit. */
struct caller_record {
	struct record_head head;
	uint32_t row;
	uint32_t stack;
	uint32_t unused;
	uint64_t calls;
	uint64_t total;
};

/* Something that the tracer knows it did not see. */
enum gap_kind {
	GAP_OTHER_REVISION = 1, /* the runtime's function differs from the header's */
	GAP_TOO_MANY_COPIES,	/* no wrapper was left for one more copy of the function */
	GAP_TOO_MANY_CALLBACKS, /* likewise for a callback that was passed to the function */
	GAP_OTHER_NAMESPACE,	/* the function is in a library opened by dlmopen */
	GAP_UNKNOWN_FUNCTION,	/* it was looked up, and is not in the headers */
	GAP_UNKNOWN_CALLS,	/* likewise, but it matters only if `calls` is not zero */
	GAP_REMARK,		/* the name is a whole sentence */
	GAP_LIMIT,		/* likewise, about what was not recorded past a limit */
	GAP_CAVEAT, /* a note's code, a space and a sentence; it holds if `calls` is not zero */
	GAP_CAVEAT_LOSS, /* likewise, and the run is then incomplete */
	GAP_KIND_END
};

struct gap_record {
	struct record_head head;
	uint32_t kind;
	uint32_t name;
	uint32_t unused;
	uint64_t calls;
};

_Static_assert(sizeof(struct counters_header) == 128, "stored layout");
_Static_assert(sizeof(struct name_record) == 4, "stored layout");
_Static_assert(sizeof(struct thread_record) == 56, "stored layout");
_Static_assert(sizeof(struct process_record) == RECORD_UNIT, "stored layout");
_Static_assert(sizeof(struct thread_name_record) == 24, "stored layout");
_Static_assert(sizeof(struct thread_label_record) == 12, "stored layout");
_Static_assert(sizeof(struct queue_name_record) == 40, "stored layout");
_Static_assert(sizeof(struct error_record) == 40, "stored layout");
_Static_assert(sizeof(struct range_tail) == 32, "stored layout");
_Static_assert(sizeof(struct device_record) == 40, "stored layout");
_Static_assert(sizeof(struct memory_record) == RECORD_UNIT, "stored layout");
_Static_assert(sizeof(struct labelled_memory_record) == 40, "stored layout");
_Static_assert(sizeof(struct counter_row) == RECORD_UNIT, "stored layout");
_Static_assert(sizeof(struct distribution_record) == RECORD_UNIT, "stored layout");
_Static_assert(sizeof(struct few_times_record) == RECORD_UNIT, "stored layout");
_Static_assert(sizeof(struct buckets_record) == 16, "stored layout");
_Static_assert(sizeof(struct launch_shape) == 48, "stored layout");
_Static_assert(sizeof(struct gap_record) == 24, "stored layout");
_Static_assert(sizeof(struct file_record) == 16, "stored layout");
_Static_assert(sizeof(struct stack_record) == 16, "stored layout");
_Static_assert(sizeof(struct caller_record) == 32, "stored layout");
