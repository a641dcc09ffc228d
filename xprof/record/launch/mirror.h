/* Which of a run's files go from scratch to its directory, in which order, and which then leave
 * scratch. What was not copied stays there. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Each does what those before it do. */
enum mirror_extent {
	MIRROR_FULL_PACKETS,	/* which leave scratch, unless they are a ring's */
	MIRROR_ENDED_PROCESSES, /* all of whose files leave it */
	MIRROR_SNAPSHOT,	/* also the counters and the packets that are being written */
	MIRROR_ALL		/* also the end of the description; no process's files leave */
};

/* In memory that the mover shares with iprof. */
struct mirror_status {
	volatile uint64_t progress;
	volatile bool has_moved_a_process;
	volatile bool has_copied_final_counters;
};

struct mirror {
	const char *scratch;
	const char *run_directory;
	bool is_ring;
	struct mirror_status *status;
};

/* These return an errno value, of the first failure. */
int mirror_open(const struct mirror *mirror);
int mirror_update(const struct mirror *mirror, enum mirror_extent extent);
/* After an update, for processes that outlive the command. If one is recording, the run is marked
 * as incomplete until the next MIRROR_ALL, which may never come: a scheduler kills the mover too.
 */
void mirror_note_live_processes(const struct mirror *mirror);

/* The sentence for the notes. */
const char *mirror_loss(const struct mirror *mirror, const char *cause);
