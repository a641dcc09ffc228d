/* Which of a run's files go from scratch to its directory, in which order, and which then leave
 * scratch. What was not copied stays there. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Each does what those before it do. */
enum copy_extent {
	COPY_FULL_PACKETS,    /* which leave scratch, unless they are a ring's */
	COPY_ENDED_PROCESSES, /* all of whose files leave it */
	COPY_SNAPSHOT,	      /* also the counters and the packets that are being written */
	COPY_ALL	      /* also the end of the description; no process's files leave */
};

/* In memory that the mover shares with iprof. */
struct run_copy_status {
	volatile uint64_t progress;
	volatile bool has_moved_a_process;
	volatile bool has_copied_final_counters;
};

struct run_copy {
	const char *scratch;
	const char *run_directory;
	bool is_ring;
	struct run_copy_status *status;
};

/* These return an errno value, of the first failure. */
int run_copy_open(const struct run_copy *run);
int run_copy_update(const struct run_copy *run, enum copy_extent extent);
/* After an update, for processes that outlive the command. If one is recording, the run is marked
 * as incomplete until the next COPY_ALL, which may never come: a scheduler kills the mover too.
 */
void run_copy_note_live_processes(const struct run_copy *run);

/* The sentence for the notes. */
const char *run_copy_loss(const struct run_copy *run, const char *cause);
