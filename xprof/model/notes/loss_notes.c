/* What could not be recorded or read, and why. */
#include <errno.h>
#include <string.h>

#include "xprof/model/notes/notes.h"
#include "xprof/render/display.h"

static const struct {
	const char *code;
	const char *words;
} causes[LOSS_CAUSE_END] = {
	[LOSS_COUNTER_FILE] = { "lost-counters", "a counter file could not be made or grow" },
	[LOSS_COUNTER_LIMIT] = { "counter-limit", "a counter file reached its largest size" },
	[LOSS_TRACE_FILE] = { "lost-events", "a file of the trace could not be made" },
	[LOSS_MEMORY] = { "out-of-memory", "a process ran out of memory" },
	[LOSS_OTHER_USER] = { "other-user",
			      "a process changed its user, and could not write to the run" },
	[LOSS_OTHER_ROOT] = { "other-root",
			      "a process changed its root directory, and could not reach the run" },
	[LOSS_NESTED_EVENT] = { "nested-event",
				"a signal handler made an event while its thread was writing another" },
	[LOSS_LTTNG_ADD_ON] = { "lttng-add-on",
				"a process could not load iprof's add-on for LTTng" },
	[LOSS_LTTNG_SESSION] = { "lttng-unreached",
				 "a process did not reach lttng-sessiond in time or under its HOME" },
	[LOSS_CALL_LEFT] = { "call-left",
			     "a call was left without returning, and later calls of that thread may be missing" },
	[LOSS_PROGRAMS_OF_OTHER_USER] = { "other-user",
					  "a process changed its user, so any program that it started afterwards could not write to the run" },
	[LOSS_PROGRAMS_IN_OTHER_ROOT] = { "other-root",
					  "a process changed its root directory, so any program that it started afterwards could not reach the run" },
};

static const char *what_to_change(int error)
{
	switch (error) {
	case ENOSPC:
	case EDQUOT:
		return "; make room, or record elsewhere with --trace-output or --scratch";
	case EFBIG:
		return "; raise ulimit -f";
	case EMFILE:
		return "; raise ulimit -n";
	case EAGAIN: /* from mmap(), after mlockall() */
		return "; raise ulimit -l";
	default:
		return "";
	}
}

static const char *records_lost(uint64_t count)
{
	return format_text("%s lost", counted(count, "record was", "records were"));
}

/* Returns how many lost records it accounts for. */
static uint64_t note_loss(struct notes *notes, const struct run *run, const struct loss *loss)
{
	enum loss_cause cause = loss_cause_of(loss);
	int error = loss_error_of(loss);

	if (!cause || cause >= LOSS_CAUSE_END) {
		incomplete(
			notes, "lost-records",
			format_text(
				"something was lost for a cause that this iprof does not know (number %u)",
				cause));
		return loss->count;
	}

	const char *text = causes[cause].words;

	if (loss_is_of_a_record(cause))
		text = format_text("%s, because %s", records_lost(loss->count), text);
	/* Without a process's id, the notes of a job's ranks merge. */
	if (!run->description.is_rank)
		text = format_text("%s (first in process %u)", text, loss->pid);
	if (error)
		text = format_text("%s: %s%s", text, strerror(error), what_to_change(error));
	incomplete(notes, causes[cause].code, text);
	return loss_is_of_a_record(cause) ? loss->count : 0;
}

static void note_lost_records(struct notes *notes, const struct run *run)
{
	uint64_t explained = 0;

	FOR_EACH (loss, run->losses)
		explained += note_loss(notes, run, loss);
	/* Format 1 has no causes. */
	if (run->lost_records > explained)
		incomplete(notes, "lost-records",
			   format_text("%s, and the run does not say why",
				       records_lost(run->lost_records - explained)));
}

void notes_on_losses(struct notes *notes, const struct run *run, const struct tally *tally)
{
	size_t first = notes->all.count;

	FOR_EACH (damage, run->damage)
		incomplete(notes, "damaged-file", *damage);
	notes_shorten(notes, first, MAX_NOTES_ALIKE);
	note_lost_records(notes, run);
	FOR_EACH (loss, run->description.losses)
		incomplete(notes, "iprof-loss", *loss);
	if (run->description.discarded_events)
		incomplete(
			notes, "lttng-discarded",
			format_text(
				"LTTng discarded %s; the trace lacks them, and the counters do not",
				counted(run->description.discarded_events, "event", "events")));
	if (run->dropped_packets && run->is_from_events)
		incomplete(
			notes, "ring-tally",
			"this tally has only the newest events, which --ring-size kept; the one from the counters is whole");
	else if (run->dropped_packets)
		note(notes, "ring-trace",
		     format_text(
			     "the trace has only each thread's newest %s of events; the tally is whole",
			     display_bytes((double)run->description.ring_bytes)));
	if (tally->untimed_commands)
		note(notes, "untimed-commands",
		     format_text(
			     "%s untimed, and not in the device table: unfinished at the end, failed, or with times that the runtime did not give or overwrote",
			     counted(tally->untimed_commands, "device command is",
				     "device commands are")));
}
