/* What the toggle, the filters and unmatched ranges left out. */
#include "xprof/model/notes/notes.h"

static void note_unmatched(struct notes *notes, const struct scope *scope)
{
	uint64_t bit = 1;

	FOR_EACH_GLOB (glob, scope) {
		if (!(scope->matched & bit) && glob[0] == GLOB_CAPTURE_RANGE)
			note(notes, "unmatched-filter",
			     format_text("--capture-range '%s' matched no range", glob + 1));
		else if (!(scope->matched & bit))
			note(notes, "unmatched-filter",
			     format_text("--%skernels '%s' matched no kernel",
					 glob[0] == GLOB_KERNELS ? "" : "exclude-", glob + 1));
		bit <<= 1;
	}
	if (scope_filters_transfers(scope) && scope->dropped_directions != ALL_DIRECTIONS &&
	    !(scope->matched & SCOPE_TRANSFER_MATCHED))
		note(notes, "unmatched-filter",
		     format_text("%s matched no transfer",
				 !scope->min_transfer	     ? "--transfers"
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
		note(notes, "unended-ranges",
		     format_text("%s not in the table: '%.200s'%s",
				 counted(unended, "range was never ended, and so is",
					 "ranges were never ended, and so are"),
				 example, unended > 1 ? " among them" : ""));
	if (run->stray_range_ends)
		note(notes, "stray-range-ends",
		     format_text(
			     "%s no range to end",
			     counted(run->stray_range_ends, "pop or end had", "pops or ends had")));
}

static const char *why_nothing(const struct run *run)
{
	if (run->toggle_starts)
		return "no traced call was made while recording was on";
	if (scope_has(&run->scope, GLOB_CAPTURE_RANGE))
		return "recording was never switched on";
	if (run->description.start_paused)
		return "recording was never switched on: the run started paused, and neither thapi_start(), an API's profiler start nor --control followed";
	if (!run->toggle_stops)
		return "no traced call was made";
	if (run->description.has_delay)
		return "recording was never switched on: the program made no call after --delay with its switch on";
	return run->description.scope
		       ? "no traced call was made while recording was on"
		       : "recording was never switched on: the program loaded libThapi.so and did not call thapi_start()";
}

void notes_on_scope(struct notes *notes, const struct run *run, const struct tally *tally)
{
	/* With nothing recorded at all, that is the news. */
	if (tally->tables.count || scope_has(&run->scope, GLOB_CAPTURE_RANGE))
		note_unmatched(notes, &run->scope);
	if (run->replay_filter)
		note_unmatched(notes, run->replay_filter);
	note_ranges(notes, run);
	if (!tally->tables.count && !run->damage.count && !run->lost_records &&
	    !run->losses.count && (run->description.ended || !run->description.scratch))
		note(notes, "nothing-recorded", why_nothing(run));
	else if (run->toggle_stops && !run->toggle_starts && !run->description.scope)
		note(notes, "switched-off", "recording was switched off, and never on again");
}
