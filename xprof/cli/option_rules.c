/* Which options need, exclude or imply each other. */
#include "xprof/cli/options.h"
#include "xprof/store/run/backends.h"
#include "xprof/store/run/run.h"

const char *options_needing_trace(const struct options *options)
{
	FOR_EACH (report, options->reports)
		if (report->type->needs_trace)
			return format_text("--%s", report->type->option);
	if (options->replay && options->scoping.work_option)
		return format_text("--%s", options->scoping.work_option);
	if (options->replay && options->scoping.window_option)
		return format_text("--%s", options->scoping.window_option);
	return options->from_events ? "--from-events" : NULL;
}

const char *options_wanting_trace(const struct options *options)
{
	FOR_EACH (report, options->reports)
		if (report->type->wants_trace)
			return format_text("--%s", report->type->option);
	return options_needing_trace(options);
}

const char *options_needing_stacks(const struct options *options)
{
	FOR_EACH (report, options->reports)
		if (report->type->needs_stacks)
			return format_text("--%s", report->type->option);
	return NULL;
}

static void drop_for_no_analysis(struct report_choice *report)
{
	if (report->value)
		say("--%s is ignored with --no-analysis; give it to iprof -r afterwards",
		    report->type->option);
	report->value = NULL;
}

void options_drop_overruled(struct options *options)
{
	struct report_choice *listing = reports_find(options->reports, "trace");
	bool only_records = !options->analysis && !options->replay;

	if (options->view.format != FORMAT_TEXT && (only_records || listing->value)) {
		say("--%s is ignored with --%s; give it to iprof -r afterwards",
		    options->view.format == FORMAT_JSON ? "json" : "csv",
		    only_records ? "no-analysis" : "trace");
		options->view.format = FORMAT_TEXT;
	}
	if (only_records) {
		drop_for_no_analysis(listing);
		drop_for_no_analysis(reports_find(options->reports, "timeline"));
	}
}

static void check_lttng(const struct options *options)
{
	const struct record_settings *record = &options->record;
	const char *option = record->lttng_url ? "--lttng-url" : "--lttng-session";

	if (record->lttng_events && record->transport != TRANSPORT_LTTNG)
		fail(EXIT_USAGE, "--lttng-events needs --transport lttng");
	if (record->ring_bytes && record->transport == TRANSPORT_LTTNG)
		fail(EXIT_USAGE,
		     "--ring-size needs our own recorder; with LTTng, use --lttng-session and a snapshot session");
	if (!record->lttng_url && !record->lttng_session)
		return;
	if (record->lttng_url && record->lttng_session)
		fail(EXIT_USAGE, "--lttng-url and --lttng-session exclude each other");
	if (record->transport != TRANSPORT_LTTNG)
		fail(EXIT_USAGE, "%s needs --transport lttng", option);
	if (options_wanting_trace(options))
		fail(EXIT_USAGE, "%s sends the events elsewhere, so %s cannot read them", option,
		     options_wanting_trace(options));
}

static void check_comparison(const struct options *options)
{
	bool has_base = reports_find(options->reports, "diff");

	if (!options->analysis && (has_base || options->limits.count))
		fail(EXIT_USAGE, "--no-analysis prints no report, so --%s has nothing to go by",
		     has_base ? "diff" : "limit");
	FOR_EACH (limit, options->limits)
		if (limit->is_relative && !has_base)
			fail(EXIT_USAGE, "--limit %s is relative, and needs --diff BASE",
			     limit->text);
}

static void check_combination(const struct options *options)
{
	const char *needs_timing =
		backend_settings_needing_timing(options->record.backend_settings);

	check_lttng(options);
	check_comparison(options);
	if (options->view.metadata && options->view.format == FORMAT_CSV)
		fail(EXIT_USAGE, "--metadata has no place in CSV; use it with text or --json");
	if (needs_timing && !options->record.device_timing)
		fail(EXIT_USAGE, "%s and --no-profile exclude each other", needs_timing);
	if (!options->record.device_timing &&
	    (scope_has(&options->record.scope, GLOB_KERNELS) ||
	     scope_has(&options->record.scope, GLOB_EXCLUDED_KERNELS)))
		fail(EXIT_USAGE, "--no-profile times no kernel, so there are none to filter");
	if (options->record.hashes_transfers && !options->record.device_timing)
		fail(EXIT_USAGE,
		     "--hash-transfers must learn when a transfer is done, which --no-profile forbids");
	if (options->from_events && !options->replay)
		fail(EXIT_USAGE, "--from-events needs --replay");
	/* A live job would store its summaries with such names. */
	if (names_stay_mangled && !options->replay)
		fail(EXIT_USAGE, "--no-demangle needs --replay");
	if (!options->analysis && (options->replay || options_wanting_trace(options)))
		fail(EXIT_USAGE, "--no-analysis prints no report, but one was asked for");
}

static bool hides_tally(const struct report_type *type, const struct options *options)
{
	if (type->add_json && options->view.format == FORMAT_JSON)
		return false;
	return (type->option && !type->file_title) ||
	       (type->hides_text_tally && options->view.format == FORMAT_TEXT &&
		!options->analysis_output);
}

void options_complete(struct options *options)
{
	struct record_settings *record = &options->record;

	check_combination(options);
	options->view.has_own_file = options->analysis_output;
	options->view.hides_tally = !options->analysis;
	FOR_EACH (report, options->reports) {
		const struct report_type *type = report->type;
		const char *problem =
			type->check ? type->check(report->value, &options->view) : NULL;

		if (problem)
			fail(EXIT_USAGE, "%s", problem);
		options->view.hides_tally |= hides_tally(type, options);
	}
	if (!record->transport && (options_wanting_trace(options) || !options->analysis ||
				   record->ring_bytes || record->hashes_transfers))
		record->transport = TRANSPORT_CTF;
	if (options_needing_stacks(options) && !record->call_stacks && !record->sample_hz) {
		record->call_stacks = true;
		record->sample_hz = DEFAULT_SAMPLE_HZ;
	}
}
