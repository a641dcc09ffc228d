/* Runs the application, and passes signals on to it until it ends. */
#pragma once

#include <stdbool.h>
#include <sys/resource.h>
#include <sys/types.h>

#include "xprof/record/launch/environment.h"
#include "xprof/record/launch/window.h"
#include "xprof/record/scratch/mover.h"
#include "xprof/record/settings.h"

struct launch {
	const struct record_settings *settings;
	const char *path;
	backend_list backends;
	library_list libraries;
	const char *run_directory;
	bool has_subscribers;
	bool has_samplers;
	const char *node_lock; /* see sampler.h */
	struct mover mover;
	struct window window;
};

struct outcome {
	int start_error; /* an errno value; if it is set, the rest is not */
	pid_t pid;
	int wait_status;
	struct rusage usage;
};

/* Call before anything is written. The application gets the signal state that iprof was given. */
void supervise_prepare_signals(void);
/* Signals stay blocked afterwards, but for those that stop iprof; interrupts.h unblocks more. */
struct outcome supervise(struct launch *launch);
