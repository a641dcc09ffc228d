/*
 * A replay that a launcher has started several times. Each process reads the traces of its share of
 * the ranks, and leaves a file for each in a hidden directory of the job. The first process takes
 * those in order, and reports. It reads a trace itself if the file does not come.
 */
#pragma once

#include "xprof/base/exchange.h"
#include "xprof/record/ranks/launcher.h"
#include "xprof/store/job/job.h"

/* `words` is the command line. NULL if the
 * job's directory cannot be written to. */
struct shared_replay *shared_replay_join(const struct job *job, const struct membership *self,
					 char *const *words);

/* For the other processes. */

/* The ranks whose traces this process is to read. */
struct rank_set shared_replay_share(const struct shared_replay *replay);
/* Both return false if the first process has reported already. */
bool shared_replay_begin_file(const struct shared_replay *replay, uint32_t rank,
			      struct exchange *file);
bool shared_replay_end_file(const struct shared_replay *replay, uint32_t rank,
			    struct exchange *file);

/* For the first. */

/* False if it is to read that rank's trace itself. The caller closes the stream. */
bool shared_replay_await(struct shared_replay *replay, uint32_t rank, struct exchange *file);
void shared_replay_remove(const struct shared_replay *replay);
