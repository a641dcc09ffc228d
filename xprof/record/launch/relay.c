#include "xprof/record/launch/relay.h"

#include <unistd.h>

#include "utils/format/clock.h"
#include "xprof/base/message.h"
#include "xprof/base/process_status.h"
#include "xprof/base/waiting.h"

/* Signals that are pending together share one wait for the helper. */
#define BATCH 64

static bool stops(int signal)
{
	return signal == SIGTSTP || signal == SIGTTIN || signal == SIGTTOU;
}

static bool take_signal(siginfo_t *info, uint64_t wait_ns)
{
	const struct timespec wait = { (time_t)(wait_ns / SECOND_NS), (long)(wait_ns % SECOND_NS) };
	sigset_t all;

	sigfillset(&all);
	return sigtimedwait(&all, info, wait_ns == UINT64_MAX ? NULL : &wait) > 0;
}

/* Such as SIGPIPE from its own write, or SIGXCPU for its own time. */
static bool is_about_iprof(const struct relay *relay, const siginfo_t *info)
{
	if (info->si_code == SI_USER &&
	    (info->si_pid == getpid() || info->si_pid == relay->helper.pid))
		return true;
	return info->si_signo == SIGCHLD ||
	       (info->si_signo == SIGXCPU && info->si_code == SI_KERNEL);
}

static bool is_pending(int signal)
{
	sigset_t pending;

	return !sigpending(&pending) && sigismember(&pending, signal);
}

static bool is_stopped(pid_t pid)
{
	struct process_status status;

	return process_status_read(pid, &status) && status.is_stopped;
}

/* A stop and a SIGCONT cancel each other, so the helper may have lost its copy of the earlier. */
static bool is_cancelled(int signal)
{
	if (signal == SIGCONT)
		return is_pending(SIGTSTP) || is_pending(SIGTTIN) || is_pending(SIGTTOU);
	return stops(signal) && is_pending(SIGCONT);
}

static bool needs_passing(const struct relay *relay, int signal, uint64_t arrived_ns)
{
	/* SIGSTOP to the whole group has stopped the helper too. */
	if (signal == SIGCONT && is_stopped(relay->helper.pid))
		kill(relay->helper.pid, SIGCONT);

	bool has_it = signal_helper_also_received(&relay->helper, signal, arrived_ns) &&
		      getpgid(relay->application) == getpgrp();

	return !has_it && !is_cancelled(signal);
}

static void pass_on(const struct relay *relay, const siginfo_t *info, uint64_t arrived_ns)
{
	int signal = info->si_signo;

	if (is_about_iprof(relay, info))
		return;
	/* Any other may be the warning that comes before SIGKILL. */
	if (signal != SIGWINCH && signal != SIGCONT)
		mover_request_snapshot(relay->mover);
	if (!needs_passing(relay, signal, arrived_ns))
		return;
	debug("passing on signal %d", signal);
	if (info->si_code == SI_QUEUE)
		sigqueue(relay->application, signal, info->si_value);
	else
		kill(relay->application, signal);
	/* A SIGCONT to the group may have come just before that. */
	if (stops(signal) && is_cancelled(signal))
		kill(relay->application, SIGCONT);
}

void relay_pass_signals(const struct relay *relay, uint64_t wait_ns)
{
	siginfo_t batch[BATCH];
	size_t count = 0;

	while (count < BATCH && take_signal(&batch[count], count ? 0 : wait_ns))
		count++;

	uint64_t arrived_ns = clock_monotonic_ns();

	for (size_t i = 0; i < count; i++)
		pass_on(relay, &batch[i], arrived_ns);
}

void relay_stop_too(const struct relay *relay, int signal)
{
	struct sigaction given;
	sigset_t set;

	/* Stopping would discard a pending SIGCONT. */
	relay_pass_signals(relay, 0);
	/* With nobody to watch, iprof would stay stopped if only the application were continued. */
	if (!is_stopped(relay->application) ||
	    !signal_helper_watch(&relay->helper, relay->application))
		return;
	sigemptyset(&set);
	sigaddset(&set, signal);

	bool was_changed = !sigaction(signal, &(struct sigaction){ .sa_handler = SIG_DFL }, &given);

	kill(getpid(), signal);
	sigprocmask(SIG_UNBLOCK, &set, NULL);
	sigprocmask(SIG_BLOCK, &set, NULL);
	if (was_changed)
		sigaction(signal, &given, NULL);
	signal_helper_watch(&relay->helper, 0);
}

void relay_finish(const struct relay *relay)
{
	siginfo_t unused;
	sigset_t set;

	for (int i = 0; i < BATCH && take_signal(&unused, 0); i++)
		;
	signal_helper_stop(&relay->helper);
	sigemptyset(&set);
	for (int signal = 1; signal < SIGRTMIN; signal++)
		if (stops(signal))
			sigaddset(&set, signal);
	sigprocmask(SIG_UNBLOCK, &set, NULL);
}
