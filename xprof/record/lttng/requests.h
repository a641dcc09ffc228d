/* liblttng-ctl waits for its daemon without a limit, and goes on after a signal. So every request
 * is made in a child process, which can be given up. */
#pragma once

#include "xprof/base/waiting.h"

/* Returns NULL, or what went wrong. What else it changes is lost, unless in shared memory. */
typedef const char *request_steps(void);

struct request_result {
	const char *problem;
	bool daemon_is_silent; /* the request was given up, and not because iprof was interrupted */
};

struct request_result request_run(request_steps *steps);
/* For the steps: the daemon has answered, so the limit starts anew. */
void request_note_progress(void);
