/* Passes signals on to the application, and stops iprof whenever the application stops. */
#pragma once

#include <signal.h>

#include "xprof/record/launch/signal_helper.h"
#include "xprof/record/scratch/mover.h"

struct relay {
	pid_t application;
	struct signal_helper helper;
	const struct mover *mover;
};

/* Waits that long at most for signals, all of which must be blocked, and passes them on.
 * UINT64_MAX waits for the next one. */
void relay_pass_signals(const struct relay *relay, uint64_t wait_ns);
/* For when the application was stopped by `signal`. Returns once either of the two is continued. */
void relay_stop_too(const struct relay *relay, int signal);
/* For when it has ended. What is pending was meant for it, and iprof can now be stopped itself. */
void relay_finish(const struct relay *relay);
