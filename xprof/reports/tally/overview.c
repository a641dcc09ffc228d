/* The few lines that sum up the text's tables. They have no '|', so no script takes them for rows.
 */
#include <inttypes.h>
#include <string.h>

#include "xprof/base/display.h"
#include "xprof/model/tables/devices.h"
#include "xprof/model/tables/host_time.h"
#include "xprof/model/tables/kinds.h"
#include "xprof/model/tables/memory.h"
#include "xprof/reports/tally/report.h"

/* A role with less of the host's time goes with the other calls. */
#define LEAST_SHARE 0.01

static const char *with_part(const char *text, const struct table *table, const char *name,
			     uint64_t ns)
{
	const uint64_t *total = table->total.cells;

	return join_text(text, ", ",
			 format_text("%s %s (%.0f%%)",
				     display_time((double)ns / (double)total[HOST_TIME_RANKS]),
				     name, 100 * (double)ns / (double)total[HOST_TIME_NS]));
}

static void print_host_time(const struct job_data *job, FILE *stream)
{
	struct table table = job->is_single ? host_time_of(job->whole)
					    : merge_table_of(&job->merge, &host_time_kind);
	const uint64_t *total = table.total.cells;
	uint64_t other = 0;
	uint64_t outside = 0;
	const char *text = NULL;

	if (!total[HOST_TIME_RANKS] || !total[HOST_TIME_NS])
		return;
	table_sort(&table);
	FOR_EACH (row, table.rows) {
		uint64_t ns = row->cells[HOST_TIME_NS];

		if (!strcmp(row->name, HOST_TIME_OUTSIDE))
			outside = ns;
		else if (!strcmp(row->name, HOST_TIME_OTHER_CALLS) ||
			 (double)ns < LEAST_SHARE * (double)total[HOST_TIME_NS])
			other += ns;
		else
			text = with_part(text, &table, display_name(row->name, -1), ns);
	}
	if (other)
		text = with_part(text, &table, text ? HOST_TIME_OTHER_CALLS : "in calls", other);

	bool has_threads = table.threads > total[HOST_TIME_RANKS];

	fprintf(stream, "Host time%s: %s\n",
		job->is_single ? (has_threads ? " of the busiest thread" : "")
		: has_threads  ? " of the mean rank's busiest thread"
			       : " of the mean rank",
		with_part(text, &table,
			  job->whole->description.mode == MODE_MINIMAL ? "elsewhere"
								       : HOST_TIME_OUTSIDE,
			  outside));
}

static void print_device_time(const struct job_data *job, FILE *stream)
{
	static const struct {
		enum command_kind kind;
		const char *one, *several;
	} kinds[] = { { COMMAND_KERNEL, "kernel", "kernels" },
		      { COMMAND_TRANSFER, "transfer", "transfers" },
		      { COMMAND_OTHER, "other command", "other commands" } };
	const char *text = NULL;

	for (size_t i = 0; i < COUNT_OF(kinds); i++) {
		uint64_t ns = 0;
		uint64_t count = 0;

		FOR_EACH (table, job->tally.tables)
			FOR_EACH (row, table->rows)
				if (table->kind == kind_numbered(SECTION_DEVICE) &&
				    row->cells[CELL_KIND] == kinds[i].kind + 1u) {
					ns += row->cells[CELL_TOTAL];
					count += row->cells[CELL_CALLS];
				}
		if (count)
			text = join_text(
				text, ", ",
				format_text("%s in %s", display_time((double)ns),
					    display_count(count, kinds[i].one, kinds[i].several)));
	}
	if (text)
		fprintf(stream, "Device time%s: %s\n", job->is_single ? "" : " of all ranks", text);
}

static void print_memory(const struct job_data *job, FILE *stream)
{
	const uint64_t *total = job->memory.total.cells;

	if (!job->memory.rows.count)
		return;
	fprintf(stream, "Device memory%s: peak %s, %s", job->is_single ? "" : " of all ranks",
		display_bytes((double)total[MEMORY_PEAK]),
		display_count(total[MEMORY_ALLOCATIONS], "allocation", "allocations"));
	if (total[MEMORY_NOT_FREED_COUNT])
		fprintf(stream, ", %s never freed (%" PRIu64 " of them)",
			display_bytes((double)total[MEMORY_NOT_FREED]),
			total[MEMORY_NOT_FREED_COUNT]);
	fputc('\n', stream);
}

/* Work that was filtered out, or is untimed, may have kept a device busy. */
static bool was_mostly_idle(const struct job_data *job)
{
	const struct run *run = job->whole;
	struct table models = job->is_single ? device_models_table(run)
					     : merge_table_of(&job->merge, &device_models_kind);
	uint64_t timed = 0;

	FOR_EACH (table, job->tally.tables)
		if (table->kind == kind_numbered(SECTION_DEVICE))
			timed += table->total.cells[CELL_CALLS];
	return timed > job->tally.untimed_commands &&
	       !(job->reading.filter && scope_filters_work(job->reading.filter)) &&
	       !scope_filters_work(&run->scope) &&
	       models.total.cells[MODEL_MAX] < run->recorded_ns / 2;
}

void tally_print_overview(const struct job_data *job, FILE *stream)
{
	/* An older run's text stays what it was. */
	if (!job->whole->description.has_statistics)
		return;
	print_host_time(job, stream);
	print_device_time(job, stream);
	print_memory(job, stream);
	if (was_mostly_idle(job))
		fputs("The device was mostly idle: --explain says why, and what to change.\n",
		      stream);
}
