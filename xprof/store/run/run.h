/* A run, read from its directory into terms that no longer depend on the format. */
#pragma once

#include "utils/format/counters.h"
#include "xprof/base/index.h"
#include "xprof/store/run/description.h"
#include "xprof/store/run/distribution.h"
#include "xprof/store/run/errors.h"
#include "xprof/store/run/sensors.h"
#include "xprof/store/run/stacks.h"
#include "xprof/store/run/statistics.h"

enum section {
	SECTION_HOST,
	SECTION_DEVICE,
	SECTION_TRAFFIC,
	SECTION_RANGES,
	SECTION_MARKS,
	SECTION_COUNT
};

/* One program in one process: an exec starts another with the same pid. */
struct process {
	const char *hostname;
	uint32_t pid;
	uint32_t rank; /* in a job */
	bool exited;
	bool running;
	struct clock_pair exit; /* if it exited */
	struct switch_time switch_time;
};

struct thread {
	const struct process *process;
	uint32_t tid; /* 0 for several that shared their counters */
	uint32_t count;
	const char *unfinished_call;
	uint64_t call_start_ns; /* of that call, on the monotonic clock; 0 if it is not known */
	uint32_t latest_tid;
};

struct device {
	const struct process *process;
	const char *name;
	uint64_t handle;
	uint64_t subdevice_handle;
	uint64_t busy_ns;
	bool busy_is_upper_bound;
};

struct measure {
	enum section section;
	const char *backend;
	const char *name; /* demangled, valid UTF-8 */
	const struct thread *thread;
	const struct device *device;
	const struct launch_shape *shape;
	enum direction direction;
	struct statistics statistics;
	struct distribution distribution; /* of times; empty in the counters of an older run */
	uint64_t untimed;
	error_list errors;
	uint64_t nested; /* the time of the calls that were made inside another, failed ones too */
	/* Of timed commands. The counters of an older run lack these. */
	bool has_kind;
	enum command_kind kind;
	uint64_t queued;
	uint64_t timed_bytes;
	/* Of a range. */
	uint64_t device_ns;
	uint64_t other_threads_ns;
	uint64_t unended;
	bool is_started;
	bool ends_at_exit;
};

/* Device memory, of one device. Without one it is a whole process's, and has only a peak. */
struct memory_use {
	const struct process *process;
	const char *backend;
	const char *device_name;
	uint64_t handle, subdevice_handle;
	uint64_t since_ns; /* a process's first allocation, on the monotonic clock */
	uint64_t peak, allocations, not_freed, not_freed_count;
};

struct labelled_memory {
	const char *backend;
	const char *name;
	uint64_t allocations, bytes, peak;
};

/* The part of a row's time that came from one stack. In SECTION_TRAFFIC, the bytes of device
 * memory that a function allocated from there. */
struct caller {
	enum section section;
	const char *backend;
	const char *name;
	uint64_t stack;
	uint64_t calls;
	uint64_t total;
	uint64_t not_freed;
};

typedef ARRAY(struct raw_stack) raw_stack_list;

struct gap {
	enum gap_kind kind;
	const char *function;
	uint64_t calls;
};

/* --delay and --duration on a replay. It is also given for --capture-range alone. */
struct window_request {
	bool is_given;
	uint64_t delay_ns, duration_ns;
	bool follows_switch; /* the recorded time is known only after the pass over the trace */
};

struct run {
	struct arena *arena; /* holds the run and all that is read into it */
	const char *directory;
	struct description description;
	bool described; /* false if the description is a stand-in for one that could not be read */
	bool has_control;
	bool is_fresh; /* this iprof recorded it */

	ARRAY(const struct process *) processes;
	ARRAY(const struct thread *) threads;
	ARRAY(const struct device *) devices;
	ARRAY(struct measure) measures;
	ARRAY(struct gap) gaps;
	ARRAY(struct caller) callers;
	ARRAY(struct memory_use) memory;
	ARRAY(struct labelled_memory) labelled_memory;
	struct sensors sensors;
	raw_stack_list raw_stacks;
	struct stacks *stacks;	/* after stacks_prepare() */
	uint64_t counter_files; /* how many the processes made */
	uint64_t packets;
	uint64_t dropped_packets;
	bool is_from_events;
	uint64_t started_backends; /* in the numbering of the build that recorded */
	uint64_t lost_records;
	ARRAY(struct loss) losses;
	uint64_t toggle_starts;
	uint64_t toggle_stops;
	uint64_t stray_range_ends;
	bool hashes_transfers;
	uint64_t hashing_ns; /* summed over threads; in a job, the greatest of a rank */
	struct scope scope;
	struct scope *replay_filter;	     /* NULL if there is none */
	struct window_request replay_window; /* with one, there is a filter too */
	struct index thread_names, queue_names;
	/* What iprof did, and the number of its last --control. */
	struct schedule schedule;
	uint32_t last_control;
	uint64_t start_ns; /* which also tells its counter files from those of other runs */
	uint64_t seen_ns;  /* the run's end or else its latest activity, on the monotonic clock */
	uint64_t recorded_ns;
	uint64_t wall_ns; /* a lower bound, unless the description has the end */

	ARRAY(const char *) damage; /* what could not be read */
};

bool run_is_in(const char *directory);
/* With nothing read. NULL, with a problem, if there is no such directory. */
struct run *run_create(const char *directory, const char **problem);
/* Reads the description. NULL, with a problem, if the directory is not a run. */
struct run *run_open(const char *directory, const char **problem);
void run_free(struct run *run);
/* The control file comes first,
 * so that a file that is made meanwhile is not taken for a lost one. */
void run_read_control(struct run *run);
void run_read_counters(struct run *run);
/* Forgets what a trace can tell as well: processes, threads, devices, measures, and the callers
 * of all but allocations. */
void run_clear_measures(struct run *run);
void run_note_damage(struct run *run, const char *file, const char *problem);

extern bool names_stay_mangled; /* --no-demangle */
/* A stored name as reports show it: a copy that is demangled, and valid UTF-8. */
const char *name_for_report(const char *stored);
/* NULL for a thread that the application did not name. */
const char *run_thread_name(const struct run *run, uint32_t pid, uint32_t tid);
/* A program's name is kept as that of a thread with this id. */
#define PROGRAM_TID UINT32_MAX

/* The last that the process ran. NULL in a run of format 1. */
static inline const char *run_program_name(const struct run *run, uint32_t pid)
{
	return run_thread_name(run, pid, PROGRAM_TID);
}

/* A label, which an annotation gave, goes before the system's name. */
void run_name_thread(struct run *run, uint32_t pid, uint32_t tid, const char *name, bool is_label);

/* For calls, commands and ranges, once all is counted. */
void measure_to_ns(struct measure *measure, double ns_per_tick);

static inline void measure_add_time(struct measure *measure, uint64_t time, uint64_t start_ticks)
{
	statistics_add(&measure->statistics, time);
	distribution_add(&measure->distribution, time, start_ticks);
}

/* Counts a range that ends at exit, if just one is open. Its statistics must still be in ticks. */
void measure_end_at_exit(struct measure *range, uint64_t start_ticks);
