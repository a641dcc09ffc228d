#include "xprof/reports/tally/report.h"

#include <string.h>

#include "xprof/model/tables/callers.h"
#include "xprof/model/tables/hottest.h"
#include "xprof/model/tables/kinds.h"
#include "xprof/model/tables/rank_times.h"
#include "xprof/model/tables/statistics.h"
#include "xprof/render/csv.h"
#include "xprof/render/sensors.h"

static void add_fields(csv_field_list *fields, const char *names, const char *absent)
{
	for (char *rest = keep_text(names), *name; (name = strsep(&rest, ","));)
		ARRAY_APPEND(*fields, (struct csv_field){ name, absent, !strcmp(name, "calls") });
}

/* The columns are the same whatever the run has. */
static void print_csv(const struct report_request *request, table_list tables)
{
	bool extended = request->view->extended;
	csv_field_list fields = { 0 };

	add_fields(&fields, "section,level", "");
	if (extended)
		add_fields(&fields, "hostname,process,thread,device,subdevice", "");
	add_fields(&fields, "name,calls,errors,total,min,max,unit", "0");
	if (!request->job->is_single)
		add_fields(&fields, extended ? "rank" : "rank_min,rank_mean,rank_max,max_rank", "");
	if (request->view->statistics)
		add_fields(&fields, "first,median,p95,stddev,queued,bandwidth", "");
	csv_print(tables, fields, request->output.stream);
}

static void add_tables_of_ranks(table_list *tables, const struct report_request *request)
{
	struct table all = merge_table_of(&request->job->merge, &rank_times_kind);
	struct table spread = rank_times_spread(&all);

	FOR_EACH (rank, request->job->kept)
		if ((*rank)->description.sample_hz)
			ARRAY_APPEND(*tables, hottest_table_of_rank(*rank));
	/* CSV has no columns for it. */
	if (spread.rows.count && request->view->format != FORMAT_CSV)
		ARRAY_APPEND(*tables, spread);
}

static const char *about_missing_statistics(const struct job_data *job)
{
	const struct description *description = &job->whole->description;
	bool lacks_any = false;

	FOR_EACH (table, job->tally.tables)
		lacks_any |= table->kind->number != SECTION_TRAFFIC &&
			     table->kind->number != SECTION_MARKS &&
			     table->total.cells[CELL_CALLS] > table->total.cells[CELL_FAILED] &&
			     !row_has_distribution(&table->total);
	if (!lacks_any)
		return NULL;
	return format_text(
		"--statistics: %s%s",
		description->has_statistics
			? "a counter file had no room for the histograms of some rows"
			: "an older iprof recorded this run, and its counters lack these figures",
		description->transport == TRANSPORT_NONE
			? ""
			: "; --from-events takes them from the trace");
}

static const char *end(void *state)
{
	const struct report_request *request = state;
	const struct job_data *job = request->job;
	const struct view *view = request->view;
	struct table hottest = hottest_table(job->whole);
	table_list tables = { 0 };
	bool has_text =
		view->format == FORMAT_TEXT && !view->hides_tally &&
		(job->tally.tables.count || job->labelled_memory.rows.count || hottest.rows.count ||
		 job->sampled.sensors.rows.count || view->metadata || view->has_own_file);

	FOR_EACH (table, job->tally.tables)
		ARRAY_APPEND(tables, *table);
	if (job->labelled_memory.rows.count)
		ARRAY_APPEND(tables, job->labelled_memory);
	callers_add_tables(&tables, job->whole, job->reading.shown);
	/* Samples have no times if the description, which has their rate, is lost. */
	if (job->whole->description.sample_hz || view->format != FORMAT_JSON)
		ARRAY_APPEND(tables, hottest);
	if (!job->is_single)
		add_tables_of_ranks(&tables, request);
	if (view->format == FORMAT_TEXT)
		ARRAY_APPEND(tables, sensors_for_people(&job->sampled, job->whole->recorded_ns));
	else if (view->format == FORMAT_CSV)
		ARRAY_APPEND(tables, sensors_for_csv(&job->sampled));

	/* The text has the notes too, and a terminal should show them once. */
	if (!has_text || !output_is_stderr_too(&request->output))
		FOR_EACH (each, job->notes.all)
			say("%s", note_line(each));
	if (has_text)
		tally_print_text(request, tables);
	else if (view->format == FORMAT_JSON && !view->hides_tally)
		tally_print_json(request, tables);
	else if (view->format == FORMAT_CSV && !view->hides_tally)
		print_csv(request, tables);
	return view->statistics && !view->hides_tally ? about_missing_statistics(job) : NULL;
}

/* It has no option, since it gives the notes also when no tally is asked for. */
const struct report_type tally_report = { .end = end };
