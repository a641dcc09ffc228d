#include "xprof/reports/tally/report.h"

void report_tally(const struct run *run, backend_list shown, const struct view *view,
		  const struct output *output)
{
	struct report report = { .run = run,
				 .view = view,
				 .tally = tally_build(run, shown, view),
				 .callers = callers_gather(run, shown),
				 .hottest = hottest_gather(run) };

	report.notes = notes_gather(run, &report.tally);
	report_print(&report, output);
}

void report_print(const struct report *report, const struct output *output)
{
	const struct view *view = report->view;
	bool has_text = view->format == FORMAT_TEXT && !view->hides_tally &&
			(report->tally.tables.count || report->hottest.samples || view->metadata ||
			 view->has_own_file);

	/* The text has the notes too, and a terminal should show them once. */
	if (!has_text || !output_is_stderr_too(output))
		FOR_EACH (each, report->notes.all)
			say("%s", each->line);
	if (has_text)
		report_text(report, output->stream);
	else if (view->format == FORMAT_JSON)
		report_json(report, output->stream);
	else if (view->format == FORMAT_CSV)
		report_csv(report, output->stream);
}
