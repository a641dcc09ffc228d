/* What the toggle, the filters and unmatched ranges left out. */
#include "xprof/model/notes/gather.h"

static void note_unmatched(struct notes *notes, const struct scope *scope)
{
	uint64_t bit = 1;

	FOR_EACH_GLOB (glob, scope) {
		if (!(scope->matched & bit) && glob[0] == GLOB_CAPTURE_RANGE)
			note(notes, NOTE_UNMATCHED_RANGE, TEXT(glob + 1));
		else if (!(scope->matched & bit))
			note(notes, NOTE_UNMATCHED_KERNEL,
			     TEXT(glob[0] == GLOB_KERNELS ? "--kernels" : "--exclude-kernels"),
			     TEXT(glob + 1));
		bit <<= 1;
	}
	if (scope_filters_transfers(scope) && scope->dropped_directions != ALL_DIRECTIONS &&
	    !(scope->matched & SCOPE_TRANSFER_MATCHED))
		note(notes, NOTE_UNMATCHED_TRANSFER,
		     TEXT(!scope->min_transfer	      ? "--transfers"
			  : scope->dropped_directions ? "--transfers with --min-transfer"
						      : "--min-transfer"));
}

static void note_ranges(struct notes *notes, const struct run *run)
{
	uint64_t unended = 0;
	const char *example = NULL;

	FOR_EACH (measure, run->measures) {
		unended += measure->unended;
		example = !example && measure->unended ? measure->name : example;
	}
	if (unended)
		note(notes, unended > 1 ? NOTE_UNENDED_RANGES : NOTE_UNENDED_RANGE, NUMBER(unended),
		     TEXT(format_text("%.200s", example)));
	if (run->stray_range_ends)
		note(notes, NOTE_STRAY_RANGE_ENDS, NUMBER(run->stray_range_ends));
}

/* A process counts a --control only at its next call, which may never come. */
static bool was_switched_on(const struct run *run)
{
	for (size_t i = 0; i < REMEMBERED_CONTROLS; i++)
		if (run->schedule.controls[i] % 2)
			return true;
	return run->toggle_starts;
}

static enum wording why_nothing(const struct run *run)
{
	if (run->replay_window.is_given)
		return NOTE_NO_CALL_IN_WINDOW;
	if (was_switched_on(run))
		return NOTE_NO_CALL_WHILE_ON;
	if (scope_has(&run->scope, GLOB_CAPTURE_RANGE))
		return NOTE_NEVER_ON;
	if (run->description.start_paused)
		return NOTE_NEVER_ON_AFTER_PAUSE;
	if (!run->toggle_stops)
		return NOTE_NO_CALL;
	if (run->description.has_delay)
		return NOTE_NEVER_ON_AFTER_DELAY;
	return run->description.scope ? NOTE_NO_CALL_WHILE_ON : NOTE_NEVER_STARTED;
}

void notes_on_scope(struct notes *notes, const struct run *run, const struct tally *tally)
{
	/* If nothing was recorded, the note on that says enough. */
	if (tally->tables.count || scope_has(&run->scope, GLOB_CAPTURE_RANGE))
		note_unmatched(notes, &run->scope);
	if (run->replay_filter)
		note_unmatched(notes, run->replay_filter);
	note_ranges(notes, run);
	if (!tally->tables.count && !run->damage.count && !run->lost_records &&
	    !run->losses.count && (run->description.ended || !run->description.scratch))
		note(notes, why_nothing(run));
	else if (run->toggle_stops && !was_switched_on(run) && !run->description.scope)
		note(notes, NOTE_SWITCHED_OFF);
}
