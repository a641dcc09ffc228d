#include <inttypes.h>
#include <string.h>

#include "xprof/base/escape.h"
#include "xprof/reports/tally/report.h"

static void print_text(const char *text, FILE *stream)
{
	text = escape_controls(text, "");

	bool quoted = strpbrk(text, ",\"");

	if (quoted)
		fputc('"', stream);
	/* A spreadsheet would take it for a formula. */
	if (text[0] && strchr("=+-@", text[0]))
		fputc('\'', stream);
	for (; *text; text++) {
		if (*text == '"')
			fputc('"', stream);
		fputc(*text, stream);
	}
	fputs(quoted ? "\"," : ",", stream);
}

static void print_line(const char *section, const struct table *table, const struct row *row,
		       FILE *stream)
{
	const struct statistics *numbers = &row->statistics;

	print_text(section, stream);
	print_text(section_has_levels(table->section) ? format_text("%d", table->level) : "",
		   stream);
	if (table->thread) {
		print_text(table->thread->process->hostname, stream);
		fprintf(stream, "%u,%u,", table->thread->process->pid, table->thread->tid);
		if (table->device)
			fprintf(stream, "%#" PRIx64 ",%#" PRIx64 ",", table->device->handle,
				table->device->subdevice_handle);
		else
			fputs(",,", stream);
	}
	print_text(row->name, stream);
	fprintf(stream, "%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%s",
		numbers->calls, numbers->errors, numbers->total, numbers->min, numbers->max,
		table->section == SECTION_TRAFFIC ? "bytes" : "ns");
	if (table->ranks && table->thread)
		fprintf(stream, ",%u", table->thread->process->rank);
	else if (table_has_spread(table) && row->spread.ranks)
		fprintf(stream, ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64, row->spread.min,
			numbers->total / table->ranks, row->spread.max, row->spread.max_rank);
	else if (table->ranks)
		fputs(",,,,", stream);
	fputc('\n', stream);
}

/* A range's device time is a line of its own, so that the columns are the same in every run. */
static void print_row(const struct table *table, const struct row *row, FILE *stream)
{
	print_line(section_names[table->section], table, row, stream);
	if (table->has_device_time)
		print_line("ranges_device", table,
			   &(struct row){ .name = row->name,
					  .statistics = { .calls = row->statistics.calls,
							  .total = row->device_ns } },
			   stream);
}

/* For what has no level, thread, least or most. */
static void print_plain(const struct report *report, const char *section, const char *name,
			uint64_t count, uint64_t ns, FILE *stream)
{
	fprintf(stream, "%s,,%s", section, report->view->extended ? ",,,,," : "");
	print_text(name, stream);
	fprintf(stream, "%" PRIu64 ",0,%" PRIu64 ",0,0,ns%s\n", count, ns,
		!report->job		 ? ""
		: report->view->extended ? ","
					 : ",,,,");
}

static void print_stacks(const struct report *report, FILE *stream)
{
	const struct hottest *hottest = &report->hottest;

	FOR_EACH (row, report->callers)
		FOR_EACH (share, row->shares)
			print_plain(report,
				    row->section == SECTION_HOST ? "host_callers"
								 : "device_callers",
				    format_text("%s;%s", stack_text(share->stack, ";"), row->name),
				    share->calls, share->total, stream);
	FOR_EACH (function, hottest->functions)
		if (function->samples)
			print_plain(report, "cpu", function->name, function->samples,
				    function->samples * hottest->period_ns, stream);
	if (hottest->samples)
		print_plain(report, "cpu", "Total", hottest->samples,
			    hottest->samples * hottest->period_ns, stream);
}

void report_csv(const struct report *report, FILE *stream)
{
	fprintf(stream, "section,level,%sname,calls,errors,total,min,max,unit%s\n",
		report->view->extended ? "hostname,process,thread,device,subdevice," : "",
		!report->job		 ? ""
		: report->view->extended ? ",rank"
					 : ",rank_min,rank_mean,rank_max,max_rank");
	FOR_EACH (table, report->tally.tables) {
		FOR_EACH (row, table->rows)
			print_row(table, row, stream);
		print_row(table, &table->total, stream);
	}
	print_stacks(report, stream);
}
