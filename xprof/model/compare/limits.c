#include "xprof/model/compare/limits.h"

#include <inttypes.h>
#include <string.h>

#include "xprof/base/display.h"
#include "xprof/model/compare/diff.h"

/* NULL, or why its figures may be too low. */
static const char *doubt_about(const struct snapshot *run, const char *which)
{
	if (!run->is_complete)
		return format_text("%s is incomplete", which);
	if (run->exit_status)
		return format_text("the application of %s exited with status %" PRIu64, which,
				   run->exit_status);
	return run->tables.count ? NULL : format_text("%s recorded nothing", which);
}

static bool covers(const struct limit *limit, enum section section)
{
	return limit->metric->column && limit->metric->section == section;
}

static bool covers_range(const struct limit *limit, const char *name)
{
	return covers(limit, SECTION_RANGES) &&
	       (!limit->glob || scope_glob_matches(limit->glob, name));
}

/* Whether the note, which leaves the run complete, is of something that the limit's figure lacks.
 */
static bool lowers_figure(const struct note *note, const struct limit *limit, uint64_t ranks)
{
	/* A name that some rank has matched is not misspelt. */
	bool is_of_all = !note->ranks.count || note->ranks.count == ranks;

	switch (note->wording) {
	case NOTE_UNMATCHED_KERNEL:
		return is_of_all && covers(limit, SECTION_DEVICE) &&
		       !strcmp(note->subjects[0].text, "--kernels");
	case NOTE_UNMATCHED_RANGE:
		return is_of_all && limit->metric->column;
	case NOTE_UNENDED_RANGE:
	case NOTE_UNENDED_RANGES:
		return covers_range(limit, note->subjects[1].text);
	case NOTE_BACKEND_NOT_SHOWN:
		return limit->metric->column || limit->metric->fact != FACT_WALL_TIME;
	default:
		return false;
	}
}

/* NULL, or what a complete run has left out of the limit's figure. */
static const char *left_out(const struct limit *limit, const struct job_data *job, uint64_t ranks)
{
	/* The note on them names only one. */
	FOR_EACH (measure, job->whole->measures)
		if (measure->unended && covers_range(limit, measure->name))
			return format_text("the range '%s' was never ended", measure->name);
	FOR_EACH (note, job->notes.all)
		if (lowers_figure(note, limit, ranks))
			return note_words(note);
	return NULL;
}

static bool lacks_backend_of_base(const struct limit *limit, const struct snapshot *run,
				  const struct snapshot *base)
{
	FOR_EACH (table, base->tables)
		if (covers(limit, (*table)->kind->number) &&
		    !snapshot_find_table(run, (*table)->kind, (*table)->level))
			return diff_setting_differs(base, run, SETTING_BACKENDS);
	return false;
}

static const char *doubt_about_base(const struct limit *limit, const struct snapshot *run,
				    const struct snapshot *base)
{
	if (diff_is_of_one_run(base, run))
		return "the base is this same run";
	if (base->ranks != run->ranks)
		return "the base has another number of ranks";
	if (diff_setting_differs(base, run, SETTING_SCOPE) ||
	    diff_setting_differs(base, run, SETTING_MODE))
		return "the base was recorded with another scope or tracing mode";
	if (lacks_backend_of_base(limit, run, base))
		return "the base has other backends, and a table that this run lacks";
	return doubt_about(base, "the base");
}

/* A glob names kernels as the tally does without -k, or else with their shapes. */
static struct metric_value measure(const struct limit *limit, const struct snapshot *run)
{
	struct metric_value measured =
		metric_measure(limit->metric, limit->glob, snapshot_without_shapes(run));

	return measured.value == NO_FIGURE ? metric_measure(limit->metric, limit->glob, run)
					   : measured;
}

static const char *lack_of(const struct limit *limit, const char *which)
{
	return limit->glob ? format_text("'%s' matches nothing in %s", limit->glob, which)
			   : format_text("%s has no %s", which, limit->metric->name);
}

static const char *shown(const struct limit *limit, uint64_t value)
{
	return unit_display(limit->metric->unit, value, 1);
}

static uint64_t most_allowed(const struct limit *limit, uint64_t base)
{
	/* In this order, so that 10% over 100 is exactly 110. */
	long double most = (long double)base * (100 + limit->percent) / 100 + limit->amount;

	return most < (long double)INT64_MAX ? (uint64_t)most : INT64_MAX;
}

/* Untimed commands are in no row. Each is taken to be as long as the longest that matches. */
static bool untimed_could_exceed(const struct limit *limit, const struct snapshot *run,
				 struct metric_value measured, uint64_t most)
{
	double each = limit->metric->unit == UNIT_NS ? (double)measured.longest_call : 1;

	return limit->metric->section == SECTION_DEVICE &&
	       (double)run->facts[FACT_UNTIMED_COMMANDS] * each > (double)(most - measured.value);
}

static bool say_unchecked(const struct limit *limit, const char *reason)
{
	say("limit %s cannot be checked: %s", limit->text, reason);
	return false;
}

static bool holds(const struct limit *limit, const struct job_data *job, const struct snapshot *run,
		  const struct snapshot *base)
{
	struct metric_value measured = measure(limit, run);
	const char *doubt = doubt_about(run, "this run") ?: left_out(limit, job, run->ranks);
	uint64_t before = limit->is_relative ? measure(limit, base).value : 0;
	const char *origin = "";

	if (measured.value == NO_FIGURE)
		return say_unchecked(limit, doubt ? doubt : lack_of(limit, "this run"));

	const char *base_doubt = limit->is_relative ? doubt_about_base(limit, run, base) : NULL;

	if (base_doubt)
		return say_unchecked(limit, base_doubt);
	if (before == NO_FIGURE)
		return say_unchecked(limit, lack_of(limit, "the base"));
	if (limit->is_relative)
		origin = format_text("; the base has %s", shown(limit, before));

	uint64_t most = most_allowed(limit, before);

	if (measured.value > most) {
		uint64_t excess = measured.value - most;

		say("limit %s is exceeded: %s is %s%s over %s%s", limit->text,
		    shown(limit, measured.value), shown(limit, excess),
		    most ? format_text(" (%s)", display_share((double)excess, (double)most)) : "",
		    shown(limit, most), origin);
		return false;
	}
	if (!doubt && untimed_could_exceed(limit, run, measured, most))
		doubt = format_text("%s, which could exceed it",
				    display_count(run->facts[FACT_UNTIMED_COMMANDS],
						  "command is untimed", "commands are untimed"));
	if (doubt)
		return say_unchecked(limit, doubt);
	say("limit %s holds: %s of %s%s", limit->text, shown(limit, measured.value),
	    shown(limit, most), origin);
	return true;
}

bool limits_hold(limit_list limits, const struct job_data *job, const struct snapshot *base)
{
	const struct snapshot *run = snapshot_of(job);
	bool all_hold = true;

	FOR_EACH (limit, limits)
		all_hold &= holds(limit, job, run, base);
	return all_hold;
}
