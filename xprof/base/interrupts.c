#include "xprof/base/interrupts.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "utils/format/clock.h"
#include "xprof/base/drafts.h"
#include "xprof/base/escape.h"
#include "xprof/base/memory.h"

/* Within this time a signal counts once: `timeout` sends two, and a batch system signals a job's
 * processes one after another. */
#define REPEAT_NS 250000000
#define REPORT_GRACE_SECONDS 2

static const int ending_signals[] = { SIGINT, SIGTERM, SIGHUP, SIGQUIT };

static volatile sig_atomic_t first_signal, first_is_taken, is_reporting, fatal_signal, had_sigint;
static const char *volatile final_message = "THAPI: interrupted before the report\n";
/* Once the handler is installed only it uses these. */
static int latest_signal;
static uint64_t latest_ns;

static sigset_t ending_set(void)
{
	sigset_t set;

	sigemptyset(&set);
	for (size_t i = 0; i < COUNT_OF(ending_signals); i++)
		sigaddset(&set, ending_signals[i]);
	return set;
}

static void unblock(int number)
{
	sigset_t set;

	sigemptyset(&set);
	sigaddset(&set, number);
	sigprocmask(SIG_UNBLOCK, &set, NULL);
}

/* It returns only in the first process of a pid namespace. */
static void die_of_sigint(void)
{
	signal(SIGINT, SIG_DFL);
	unblock(SIGINT);
	raise(SIGINT);
}

static void end_iprof(UNUSED int unused)
{
	if (!fatal_signal)
		return;
	drafts_remove_all();
	/* stderr may be the very pipe that holds up the report. */
	if (poll(&(struct pollfd){ STDERR_FILENO, POLLOUT, 0 }, 1, 0) > 0)
		(void)!write(STDERR_FILENO, final_message, strlen(final_message));
	if (fatal_signal == SIGINT)
		die_of_sigint();
	_exit(EXIT_SIGNAL_BASE + fatal_signal);
}

static void end_report(int number)
{
	if (number == SIGINT) {
		fatal_signal = number;
		end_iprof(0);
	} else if (!fatal_signal) {
		fatal_signal = number;
		alarm(REPORT_GRACE_SECONDS);
	}
}

static void on_signal(int number)
{
	int saved_errno = errno;
	uint64_t now = clock_monotonic_ns();

	if (number != latest_signal || now - latest_ns >= REPEAT_NS) {
		latest_signal = number;
		latest_ns = now;
		had_sigint |= number == SIGINT;
		if (first_signal || is_reporting)
			end_report(number);
		else
			first_signal = number;
	}
	errno = saved_errno;
}

static void install(int number, void (*handler)(int))
{
	sigaction(number,
		  &(struct sigaction){
			  .sa_handler = handler, .sa_mask = ending_set(), .sa_flags = SA_RESTART },
		  NULL);
	unblock(number);
}

void interrupts_catch(int exit_status)
{
	latest_signal = exit_status - EXIT_SIGNAL_BASE;
	latest_ns = clock_monotonic_ns();
	install(SIGALRM, end_iprof);
	for (size_t i = 0; i < COUNT_OF(ending_signals); i++) {
		struct sigaction given;

		/* As under nohup, or in a script's background. */
		if (!sigaction(ending_signals[i], NULL, &given) && given.sa_handler != SIG_IGN)
			install(ending_signals[i], on_signal);
	}
}

bool interrupts_take(void)
{
	first_is_taken = first_signal != 0;
	return first_is_taken;
}

void interrupts_begin_report(const char *run_directory)
{
	final_message =
		format_text("\nTHAPI: the report was interrupted; to make it, use: iprof -r %s\n",
			    escape_controls(run_directory, ""));
	is_reporting = true;
	if (first_signal && !first_is_taken)
		end_report(first_signal);
}

void interrupts_leave_to_parent(void)
{
	sigset_t set = ending_set();

	sigprocmask(SIG_BLOCK, &set, NULL);
	signal(SIGALRM, SIG_DFL);
	unblock(SIGALRM);
	prctl(PR_SET_PDEATHSIG, SIGALRM);
}

void interrupts_repeat_sigint(int application_signal)
{
	if (application_signal != SIGINT && !had_sigint)
		return;
	fflush(NULL);
	die_of_sigint();
}
