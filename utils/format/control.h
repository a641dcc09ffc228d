/* The run directory, and the control file that iprof shares with every process of a run. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "utils/format/clock.h"
#include "utils/format/losses.h"
#include "utils/format/schedule.h"
#include "utils/format/scope.h"

#define FORMAT_VERSION 2

static inline bool format_is_readable(uint64_t version)
{
	return version >= 1 && version <= FORMAT_VERSION;
}

#define RUN_DIRECTORY_VARIABLE "THAPI_RUN_DIRECTORY"
#define SUBSCRIBERS_VARIABLE "THAPI_SUBSCRIBERS"
#define MAX_SUBSCRIBERS 16
/* If it is set, each process makes its counter file at once, which tells the run's from others'. */
#define ANNOUNCE_VARIABLE "THAPI_ANNOUNCE_PROCESSES"
#define RUN_DESCRIPTION_FILE "run.json"
#define RUN_CONTROL_FILE "control"
#define RUN_COUNTERS_DIRECTORY "counters"

/* The add-on that `hashes_transfers` has the processes open. */
#define HASHER_FILE "libThapiHash.so"

#define CONTROL_MAGIC "THAPIctl"

enum transport { TRANSPORT_NONE, TRANSPORT_CTF, TRANSPORT_LTTNG };
enum tracing_mode { MODE_DEFAULT, MODE_MINIMAL, MODE_FULL };

/* The bits of `remote_state`. Each --control adds REMOTE_COUNT_UNIT, and sets or clears
 * REMOTE_START. */
enum { REMOTE_WINDOW_CLOSED = 4, REMOTE_START = 8, REMOTE_COUNT_UNIT = 16 };

struct control {
	/* Written by iprof before the application starts. */
	char magic[8];
	uint32_t version;
	uint16_t clock_kind;
	uint16_t device_timing;
	struct clock_pair start;
	char backends[128]; /* their names, each between commas */
	uint32_t start_paused;
	uint32_t backend_settings; /* the values of the backends' own options */
	uint32_t ignores_toggle;
	uint32_t has_subscribers;
	uint32_t call_stacks;
	uint32_t ring_kib;	   /* of each stream; 0 keeps all events */
	uint64_t started_backends; /* a bit for each, set by the processes */
	uint32_t transport;
	uint32_t mode;
	uint64_t ticks_per_second; /* a first estimate, if it keeps events or has subscribers */

	/* Added to atomically. They exist beforehand, so a full disk cannot stop the counting. */
	uint64_t streams;
	uint64_t packets;
	uint64_t counter_files;
	uint64_t lost_records;
	uint64_t toggle_starts;
	uint64_t toggle_stops;

	/* A stored file may end here, and then the rest is zeros. */
	uint32_t remote_state;	/* changed atomically while the application runs */
	uint32_t logs_switches; /* set before the application starts, if it is sampled */
	uint64_t stray_range_ends;
	uint64_t boot;		  /* of the node that iprof runs on, or 0 */
	uint64_t dropped_packets; /* by a ring; `packets` counts them too */
	struct scope scope;

	/* Format 1 ends here. */
	struct loss losses[MAX_LOSS_KINDS];
	struct schedule schedule;
	uint64_t seen_ns;	/* when iprof last saw the application running */
	uint64_t pid_namespace; /* iprof's, or 0 */
	uint64_t proc_mount;	/* of a /proc that shows that namespace, or 0 */
	uint64_t stand_in_pids; /* how many were given out */

	/* A stored file of format 2 may end here. */
	/* A futex: a thread adds 1 when it will soon need a large file. */
	uint32_t spare_files_wanted;
	/* How many processes a runtime has been asked to start, less those that have joined the
	 * run. */
	int32_t awaited_processes;
	uint64_t hashes_transfers; /* set before the application starts */
	uint64_t hashing_ns;	   /* added to atomically */
};

#define SETTING_BITS 2

static inline unsigned setting_value(uint32_t backend_settings, unsigned setting)
{
	return backend_settings >> setting * SETTING_BITS & ((1 << SETTING_BITS) - 1);
}

#define CONTROL_LEAST_SIZE 256
#define CONTROL_FORMAT_1_SIZE 4096
#define CONTROL_FORMAT_2_SIZE offsetof(struct control, spare_files_wanted)

_Static_assert(offsetof(struct control, losses) == CONTROL_FORMAT_1_SIZE, "stored layout");
