/* The helper process that empties scratch, so that a slow file system holds up neither the
 * application nor its signals. */
#pragma once

#include <sys/types.h>

#include "utils/format/control.h"
#include "xprof/record/scratch/run_copy.h"

struct mover {
	struct run_copy run; /* with no scratch, the functions do nothing */
	const struct control *control;
	uint32_t job_size;
	pid_t pid;
	int socket;
	volatile bool *has_snapshot_request; /* shared with the helper */
};

struct mover_result {
	const char *loss;      /* NULL, or a sentence with the cause */
	const char *directory; /* of the two, the one to report from */
};

/* The helper touches no file before it is first asked to, or iprof has gone. */
void mover_start(struct mover *mover);
/* For a program that did not start. */
void mover_cancel(const struct mover *mover);
void mover_request_snapshot(const struct mover *mover);
/* Waits until all is copied, for as long as that makes progress. The helper stays while a traced
 * process does, and if iprof gave up on it. */
struct mover_result mover_finish(struct mover *mover);
