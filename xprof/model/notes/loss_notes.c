/* What could not be recorded or read, and why. */
#include <errno.h>
#include <string.h>

#include "xprof/model/notes/gather.h"

static const enum wording wordings[LOSS_CAUSE_END] = {
	[LOSS_COUNTER_FILE] = NOTE_LOST_COUNTERS,
	[LOSS_COUNTER_LIMIT] = NOTE_COUNTER_LIMIT,
	[LOSS_TRACE_FILE] = NOTE_LOST_EVENTS,
	[LOSS_MEMORY] = NOTE_OUT_OF_MEMORY,
	[LOSS_OTHER_USER] = NOTE_OTHER_USER,
	[LOSS_OTHER_ROOT] = NOTE_OTHER_ROOT,
	[LOSS_NESTED_EVENT] = NOTE_NESTED_EVENT,
	[LOSS_LTTNG_ADD_ON] = NOTE_LTTNG_ADD_ON,
	[LOSS_LTTNG_SESSION] = NOTE_LTTNG_UNREACHED,
	[LOSS_CALL_LEFT] = NOTE_CALL_LEFT,
	[LOSS_PROGRAMS_OF_OTHER_USER] = NOTE_PROGRAMS_OF_OTHER_USER,
	[LOSS_PROGRAMS_IN_OTHER_ROOT] = NOTE_PROGRAMS_IN_OTHER_ROOT,
};

static const char *what_to_change(int error)
{
	switch (error) {
	case ENOSPC:
	case EDQUOT:
		return "make room, or record elsewhere with --trace-output or --scratch";
	case EFBIG:
		return "raise ulimit -f";
	case EMFILE:
		return "raise ulimit -n";
	case EAGAIN: /* from mmap(), after mlockall() */
		return "raise ulimit -l";
	default:
		return NULL;
	}
}

/* Returns how many lost records it accounts for. */
static uint64_t note_loss(struct notes *notes, const struct run *run, const struct loss *loss)
{
	enum loss_cause cause = loss_cause_of(loss);
	int error = loss_error_of(loss);

	if (!cause || cause >= LOSS_CAUSE_END) {
		note(notes, NOTE_UNKNOWN_LOSS, NUMBER(cause));
		return loss->count;
	}
	/* Without a process's id, the notes of a job's ranks merge. */
	note(notes, wordings[cause], loss_is_of_a_record(cause) ? NUMBER(loss->count) : ABSENT,
	     run->description.is_rank ? ABSENT : NUMBER(loss->pid),
	     error ? TEXT(keep_text(strerror(error))) : ABSENT, TEXT(what_to_change(error)));
	return loss_is_of_a_record(cause) ? loss->count : 0;
}

static void note_lost_records(struct notes *notes, const struct run *run)
{
	uint64_t explained = 0;

	FOR_EACH (loss, run->losses)
		explained += note_loss(notes, run, loss);
	/* Format 1 has no causes. */
	if (run->lost_records > explained)
		note(notes, NOTE_UNEXPLAINED_LOSS, NUMBER(run->lost_records - explained));
}

void notes_on_losses(struct notes *notes, const struct run *run, const struct tally *tally)
{
	size_t first = notes->all.count;

	FOR_EACH (damage, run->damage)
		note(notes, NOTE_DAMAGED_FILE, TEXT(*damage));
	notes_shorten(notes, first, MAX_NOTES_ALIKE);
	note_lost_records(notes, run);
	FOR_EACH (loss, run->description.losses)
		note(notes, NOTE_IPROF_LOSS, TEXT(*loss));
	if (run->description.discarded_events)
		note(notes, NOTE_LTTNG_DISCARDED, NUMBER(run->description.discarded_events));
	if (run->dropped_packets && run->is_from_events)
		note(notes, NOTE_RING_TALLY);
	else if (run->dropped_packets)
		note(notes, NOTE_RING_TRACE, AMOUNT(UNIT_BYTES, run->description.ring_bytes));
	if (tally->untimed_commands)
		note(notes, NOTE_UNTIMED_COMMANDS, NUMBER(tally->untimed_commands));
}
