/* How the processes ended, or where they are now. */
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "xprof/model/notes/gather.h"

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
		note(notes, NOTE_END_NOT_SEEN);
	else if (description->signal)
		note(notes, NOTE_SIGNAL, NUMBER(description->signal),
		     TEXT(keep_text(strsignal(description->signal))));
	/* That is how a shell reports the death of the program that it ran. */
	else if (ended_abruptly && signal > 0 && signal < NSIG)
		note(notes, NOTE_LIKELY_SIGNAL, NUMBER(description->exit_status), NUMBER(signal),
		     TEXT(keep_text(strsignal(signal))));
	if (description->scratch && !description->ended &&
	    (strcmp(description->hostname, host_name()) != 0 ||
	     !access(description->scratch, F_OK)))
		note(notes, NOTE_SCRATCH_COPY, TEXT(description->scratch),
		     TEXT(description->hostname));
	if (running)
		note(notes, NOTE_STILL_RUNNING, NUMBER(running));
	else if (description->left_running > 0)
		note(notes, NOTE_LEFT_RUNNING, NUMBER(description->left_running));
}

static enum wording wording_for_call(const struct run *run, const struct process *process)
{
	if (process->running)
		return NOTE_IN_CALL;
	if (process->exited)
		return NOTE_EXITED_IN_CALL;
	if (run->description.ended)
		return NOTE_DIED_IN_CALL;
	/* On another host, it may still be running. */
	return strcmp(process->hostname, host_name()) ? NOTE_LAST_SEEN_IN_CALL
						      : NOTE_DIED_IN_CALL_OF_UNENDED_RUN;
}

/* When a process died is not recorded, so then the time is up to the run's end. */
static struct subject time_in_call(const struct run *run, const struct thread *thread)
{
	const struct process *process = thread->process;
	uint64_t until_ns = process->running  ? clock_monotonic_ns()
			    : process->exited ? process->exit.ns
					      : run->seen_ns;

	return thread->call_start_ns && until_ns >= thread->call_start_ns
		       ? AMOUNT(UNIT_NS, until_ns - thread->call_start_ns)
		       : ABSENT;
}

static void note_unfinished_calls(struct notes *notes, const struct run *run)
{
	size_t first = notes->all.count;

	FOR_EACH (each, run->threads) {
		const struct thread *thread = *each;
		uint32_t pid = thread->process->pid;

		if (thread->unfinished_call)
			note(notes, wording_for_call(run, thread->process), NUMBER(pid),
			     NUMBER(thread->latest_tid), TEXT(thread->unfinished_call),
			     time_in_call(run, thread),
			     TEXT(run_thread_name(run, pid, thread->latest_tid)));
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
			note(notes, NOTE_ABRUPT_END, NUMBER(process->pid));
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
