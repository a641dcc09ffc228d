#include "xprof/record/launch/supervise.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "xprof/base/message.h"
#include "xprof/base/waiting.h"
#include "xprof/record/launch/relay.h"
#include "xprof/record/launch/spare_files.h"
#include "xprof/record/samplers/samplers.h"

static sighandler_t given_child_action;
static sighandler_t given_file_size_action;
static sighandler_t given_pipe_action;

void supervise_prepare_signals(void)
{
	/* With SIGCHLD ignored there would be no status to wait for. */
	given_child_action = signal(SIGCHLD, SIG_DFL);
	given_file_size_action = signal(SIGXFSZ, SIG_IGN);
	/* LTTng's daemon may hang up in the middle of a request that it refuses. */
	given_pipe_action = signal(SIGPIPE, SIG_IGN);
}

static _Noreturn void become_application(const struct launch *launch, const sigset_t *given_mask,
					 int error_pipe)
{
	environment_apply(launch->libraries, launch->run_directory);
	if (launch->settings->transport == TRANSPORT_LTTNG)
		setenv("LTTNG_UST_ALLOW_BLOCKING", "1", 1);
	signal(SIGCHLD, given_child_action);
	signal(SIGXFSZ, given_file_size_action);
	signal(SIGPIPE, given_pipe_action);
	sigprocmask(SIG_SETMASK, given_mask, NULL);
	/* Unlike execv, this gives a script without a #! line to the shell. */
	execvp(launch->path, launch->settings->command);

	int error = errno;

	(void)!write(error_pipe, &error, sizeof(error));
	_exit(EXIT_NOT_FOUND);
}

/* Does what is due, and returns the nanoseconds until more is. */
static uint64_t run_timers(struct launch *launch)
{
	uint64_t until_samples = samplers_sample();
	uint64_t until_window = window_advance(&launch->window);

	return until_samples < until_window ? until_samples : until_window;
}

static int wait_for_application(const struct relay *relay, struct launch *launch,
				struct rusage *usage)
{
	for (int status = 0;;) {
		pid_t changed = wait4(relay->application, &status, WNOHANG | WUNTRACED, usage);

		if (!changed)
			relay_pass_signals(relay, run_timers(launch));
		else if (changed > 0 && WIFSTOPPED(status))
			relay_stop_too(relay, WSTOPSIG(status));
		else
			return status;
	}
}

/* 0 if the exec succeeded, or is still under way. */
static int read_start_error(int error_pipe)
{
	int error = 0;

	(void)!read(error_pipe, &error, sizeof(error));
	return error;
}

struct outcome supervise(struct launch *launch)
{
	struct outcome outcome = { 0 };
	sigset_t all;
	sigset_t given_mask;
	int error_pipe[2];

	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &given_mask);
	/* First, so that there is no moment at which a killed iprof leaves a program without it. */
	mover_start(&launch->mover);
	if (pipe2(error_pipe, O_CLOEXEC | O_NONBLOCK) || (outcome.pid = fork()) < 0)
		return (struct outcome){ .start_error = errno };
	if (outcome.pid == 0)
		become_application(launch, &given_mask, error_pipe[1]);
	close(error_pipe[1]);
	samplers_follow(outcome.pid);

	struct relay relay = { outcome.pid, signal_helper_start(), &launch->mover };

	spare_files_start();
	/* An exec that hangs must not keep signals from the child. */
	wait_for_input(&(struct wait){ .limit_ns = SECOND_NS }, error_pipe[0]);
	outcome.start_error = read_start_error(error_pipe[0]);
	if (!outcome.start_error)
		mover_request_snapshot(&launch->mover);
	outcome.wait_status = wait_for_application(&relay, launch, &outcome.usage);
	if (!outcome.start_error)
		outcome.start_error = read_start_error(error_pipe[0]);
	close(error_pipe[0]);
	relay_finish(&relay);
	return outcome;
}
