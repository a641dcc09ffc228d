#include "xprof/launch/supervise.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "utils/base/compiler.h"
#include "xprof/launch/environment.h"
#include "xprof/launch/witness.h"
#include "xprof/message.h"

static const int passed_signals[] = { SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2 };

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
	if (launch->uses_lttng)
		setenv("LTTNG_UST_ALLOW_BLOCKING", "1", 1);
	signal(SIGCHLD, given_child_action);
	signal(SIGXFSZ, given_file_size_action);
	signal(SIGPIPE, given_pipe_action);
	sigprocmask(SIG_SETMASK, given_mask, NULL);
	/* Unlike execv, this gives a script without a #! line to the shell. */
	execvp(launch->path, launch->arguments);

	int error = errno;

	(void)!write(error_pipe, &error, sizeof(error));
	_exit(EXIT_NOT_FOUND);
}

/* Below 0 if something else was due first. */
static int next_signal(const sigset_t *signals, struct launch *launch)
{
	uint64_t until_samples = launch->take_samples ? launch->take_samples() : UINT64_MAX;
	uint64_t until_window = window_advance(&launch->window);
	uint64_t ns = until_samples < until_window ? until_samples : until_window;
	const struct timespec wait = { (time_t)(ns / 1000000000), (long)(ns % 1000000000) };

	return sigtimedwait(signals, NULL, ns == UINT64_MAX ? NULL : &wait);
}

static int wait_and_pass_signals(pid_t application, const sigset_t *signals,
				 const struct witness *witness, struct launch launch)
{
	int status = 0;

	while (waitpid(application, &status, WNOHANG) == 0) {
		int signal = next_signal(signals, &launch);

		if (signal < 0 || signal == SIGCHLD)
			continue;
		mover_hurry(&launch.mover);
		if (witness_also_received(witness, signal) && getpgid(application) == getpgrp())
			continue;
		debug("passing on signal %d", signal);
		kill(application, signal);
	}
	return status;
}

struct outcome supervise(struct launch *launch)
{
	struct outcome outcome = { 0 };
	sigset_t signals;
	sigset_t given_mask;
	int error_pipe[2];

	sigemptyset(&signals);
	sigaddset(&signals, SIGCHLD);
	for (size_t i = 0; i < COUNT_OF(passed_signals); i++)
		sigaddset(&signals, passed_signals[i]);
	sigprocmask(SIG_BLOCK, &signals, &given_mask);

	if (pipe2(error_pipe, O_CLOEXEC) || (outcome.pid = fork()) < 0)
		return (struct outcome){ .start_error = errno };
	if (outcome.pid == 0)
		become_application(launch, &given_mask, error_pipe[1]);
	close(error_pipe[1]);

	struct witness witness = witness_start();

	(void)!read(error_pipe[0], &outcome.start_error, sizeof(outcome.start_error));
	close(error_pipe[0]);
	if (!outcome.start_error)
		mover_start(&launch->mover);
	outcome.wait_status = wait_and_pass_signals(outcome.pid, &signals, &witness, *launch);
	witness_stop(&witness);
	return outcome;
}
