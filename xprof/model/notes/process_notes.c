/* How the processes ended, or where they are now. */
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "xprof/model/notes/notes.h"
#include "xprof/render/display.h"

/* The one thread that explains a hang may be any of them. */
#define MAX_CALLS_NAMED 1000

static void note_ending(struct notes *notes, const struct run *run)
{
	const struct description *description = &run->description;
	int signal = description->exit_status - EXIT_SIGNAL_BASE;
	uint64_t running = 0;
	bool ended_abruptly = false;

	FOR_EACH (process, run->processes) {
		running += (*process)->running;
		ended_abruptly |= !(*process)->running && !(*process)->exited;
	}
	if (run->described && !description->ended)
		incomplete(
			notes, "end-not-seen",
			"iprof did not see the application end; it was killed, or is still running");
	else if (description->signal)
		incomplete(notes, "signal",
			   format_text("the application was ended by signal %d (%s)",
				       description->signal, strsignal(description->signal)));
	/* That is how a shell reports the death of the program that it ran. */
	else if (ended_abruptly && signal > 0 && signal < NSIG)
		incomplete(
			notes, "signal",
			format_text(
				"a traced process ended abruptly, and the exit status %d suggests signal %d (%s)",
				description->exit_status, signal, strsignal(signal)));
	if (description->scratch && !description->ended &&
	    (strcmp(description->hostname, host_name()) != 0 ||
	     !access(description->scratch, F_OK)))
		note(notes, "scratch-copy",
		     format_text("this is the last copy, and '%s' on %s may have more",
				 description->scratch, description->hostname));
	if (running)
		incomplete(
			notes, "still-running",
			format_text("%s still running; iprof -r shows what is recorded later",
				    counted(running, "traced process is", "traced processes are")));
	else if (description->left_running > 0)
		note(notes, "left-running",
		     format_text(
			     "%s still running when the application ended; iprof -r shows what is recorded later",
			     counted((uint64_t)description->left_running, "process was",
				     "processes were")));
}

static const char *fate_of(const struct run *run, const struct process *process)
{
	if (process->exited)
		return "exited";
	return run->description.ended || !strcmp(process->hostname, host_name()) ? "died"
										 : "was last seen";
}

static const char *time_in_call(const struct thread *thread, uint64_t until_ns)
{
	return thread->call_start_ns && until_ns >= thread->call_start_ns
		       ? display_time((double)(until_ns - thread->call_start_ns))
		       : NULL;
}

/* When a process died is not recorded, so then the time is up to the run's end. */
static const char *about_unfinished_call(const struct run *run, const struct thread *thread)
{
	const struct process *process = thread->process;
	const char *time = time_in_call(thread, process->running  ? clock_monotonic_ns()
						: process->exited ? process->exit.ns
								  : run->seen_ns);

	if (process->running)
		return format_text("process %u is running, and thread %u has been in %s%s%s",
				   process->pid, thread->latest_tid, thread->unfinished_call,
				   time ? " for " : "", time ? time : "");

	const char *text =
		format_text("process %u %s while thread %u was in %s", process->pid,
			    fate_of(run, process), thread->latest_tid, thread->unfinished_call);

	if (!time)
		return text;
	if (process->exited)
		return format_text("%s. That call had lasted %s", text, time);
	return format_text("%s. That call began %s before the run %s", text, time,
			   run->description.ended ? "ended" : "was last seen");
}

static void note_unfinished_calls(struct notes *notes, const struct run *run)
{
	size_t first = notes->all.count;

	FOR_EACH (each, run->threads) {
		const struct thread *thread = *each;

		if (!thread->unfinished_call)
			continue;

		const char *name = run_thread_name(run, thread->process->pid, thread->latest_tid);
		const char *text = about_unfinished_call(run, thread);

		(thread->process->exited ? note : incomplete)(
			notes, thread->process->running ? "in-call" : "unfinished-call",
			name ? format_text("%s. The thread's name is '%s'", text, name) : text);
	}
	notes_shorten(notes, first, MAX_CALLS_NAMED);
}

/* A child that crashes outside a call looks like one that calls _exit, but this loss shows. */
static void note_abandoned_commands(struct notes *notes, const struct run *run)
{
	const struct process *named = NULL;
	size_t first = notes->all.count;

	FOR_EACH (measure, run->measures) {
		const struct process *process = measure->thread->process;

		if (measure->untimed && !process->exited && !process->running && process != named) {
			incomplete(notes, "abrupt-end",
				   format_text(
					   "process %u ended abruptly with device commands untimed",
					   process->pid));
			named = process;
		}
	}
	notes_shorten(notes, first, MAX_NOTES_ALIKE);
}

void notes_on_processes(struct notes *notes, const struct run *run)
{
	note_ending(notes, run);
	note_unfinished_calls(notes, run);
	note_abandoned_commands(notes, run);
}
