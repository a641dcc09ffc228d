#include "xprof/reports/tally/report.h"

#include <string.h>

#include "xprof/model/tables/callers.h"
#include "xprof/model/tables/hottest.h"
#include "xprof/model/tables/kinds.h"
#include "xprof/render/csv.h"
#include "xprof/reports/report.h"

static void add_fields(csv_field_list *fields, const char *names, const char *absent)
{
	for (char *rest = keep_text(names), *name; (name = strsep(&rest, ","));)
		ARRAY_APPEND(*fields, (struct csv_field){ name, absent, !strcmp(name, "calls") });
}

/* The columns are the same whatever the run has. */
static void report_csv(const struct report *report, table_list tables, FILE *stream)
{
	bool extended = report->view->extended;
	csv_field_list fields = { 0 };

	add_fields(&fields, "section,level", "");
	if (extended)
		add_fields(&fields, "hostname,process,thread,device,subdevice", "");
	add_fields(&fields, "name,calls,errors,total,min,max,unit", "0");
	if (report->job)
		add_fields(&fields, extended ? "rank" : "rank_min,rank_mean,rank_max,max_rank", "");
	csv_print(tables, fields, stream);
}

static void print(const struct report *report, const struct output *output)
{
	const struct view *view = report->view;
	struct table hottest = hottest_table(report->run);
	table_list tables = { 0 };
	bool has_text = view->format == FORMAT_TEXT && !view->hides_tally &&
			(report->tally.tables.count || hottest.rows.count || view->metadata ||
			 view->has_own_file);

	FOR_EACH (table, report->tally.tables)
		ARRAY_APPEND(tables, *table);
	callers_add_tables(&tables, report->run, report->shown);
	/* Samples have no times if the description, which has their rate, is lost. */
	if (report->run->description.sample_hz || view->format != FORMAT_JSON)
		ARRAY_APPEND(tables, hottest);

	/* The text has the notes too, and a terminal should show them once. */
	if (!has_text || !output_is_stderr_too(output))
		FOR_EACH (each, report->notes.all)
			say("%s", note_line(each));
	if (has_text)
		report_text(report, tables, output->stream);
	else if (view->format == FORMAT_JSON && !view->hides_tally)
		report_json(report, tables, output->stream);
	else if (view->format == FORMAT_CSV && !view->hides_tally)
		report_csv(report, tables, output->stream);
}

static const char *end(void *state)
{
	const struct report_request *request = state;
	const struct job_data *job = request->job;
	struct job_facts facts = { .launcher = job->stored.launcher,
				   .size = job->stored.size,
				   .ranks = job->merge.ranks.count,
				   .hosts = job->merge.hosts,
				   .missing = job->missing,
				   .device_models =
					   merge_table_of(&job->merge, &device_models_kind) };

	print(&(struct report){ .run = job->whole,
				.job = job->is_single ? NULL : &facts,
				.view = request->view,
				.shown = job->reading.shown,
				.tally = job->tally,
				.notes = job->notes },
	      &request->output);
	return NULL;
}

/* It has no option, since it gives the notes also when no tally is asked for. */
const struct report_type tally_report = { .end = end };
