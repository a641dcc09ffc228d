/* Times a command by a pair of events around it, from its context's pool. */
#pragma once

#include "backends/cuda/contexts.h"

/* Records the first event. NULL if that cannot be done. A transfer's call may block for long. */
struct cuda_timer *cuda_timer_start(struct cuda_stream *stream, CUstream handle, bool is_transfer,
				    bool records);
/* Records the second. After a failure the timer has gone back to the pool. */
bool cuda_timer_stop(struct cuda_timer *timer);
void cuda_timer_submit(struct cuda_timer *timer, const struct command *command, bool is_graph);
/* In place of cuda_timer_stop(). */
void cuda_timer_cancel(struct cuda_timer *timer);

/* Frees the context's events. Its commands that are still pending stay untimed. Needs the context's
 * `polling`. */
void cuda_timers_free(struct cuda_context *context, bool is_alive);
