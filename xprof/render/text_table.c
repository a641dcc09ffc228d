#include "xprof/render/text_table.h"

#include <inttypes.h>

#include "xprof/render/display.h"
#include "xprof/render/grid.h"

enum column {
	NAME,
	TOTAL,
	SHARE,
	CALLS,
	AVERAGE,
	MIN,
	MAX,
	ERRORS,
	DEVICE,
	RANK_MIN,
	RANK_MEAN,
	RANK_MAX,
	MAX_RANK,
	COLUMN_COUNT
};

struct line {
	const char *cells[COLUMN_COUNT];
};

static void print_heading(const struct table *table, FILE *stream)
{
	const char *backends = display_name(table->backends, -1);

	if (table->section == SECTION_HOST)
		fprintf(stream, "%s" GRID_SEPARATOR, backends);
	else if (table->section == SECTION_DEVICE)
		fputs("Device profiling" GRID_SEPARATOR, stream);
	else if (table->section == SECTION_TRAFFIC)
		fprintf(stream, "Explicit memory traffic (%s)" GRID_SEPARATOR, backends);
	else
		fprintf(stream, "%s" GRID_SEPARATOR,
			table->section == SECTION_RANGES ? "Ranges" : "Marks");

	if (table->thread && table->ranks)
		fprintf(stream, "Rank: %u | ", table->thread->process->rank);
	if (table->thread)
		fprintf(stream, "Hostname: %s | Process: %u | Thread: %s | ",
			display_name(table->thread->process->hostname, -1),
			table->thread->process->pid,
			table->thread->tid ? format_text("%u", table->thread->tid)
					   : format_text("%" PRIu64 " others", table->threads));
	else
		fprintf(stream,
			"%" PRIu64 " Hostnames | %" PRIu64 " Processes | %" PRIu64 " Threads | ",
			table->hosts, table->processes, table->threads);

	if (table->device)
		fprintf(stream, "Device pointer: %#" PRIx64 " | Subdevice pointer: %#" PRIx64 " | ",
			table->device->handle, table->device->subdevice_handle);
	else if (table->section == SECTION_DEVICE)
		fprintf(stream, "%" PRIu64 " Devices | %" PRIu64 " Subdevices | ", table->devices,
			table->subdevices);
	if (table->thread_name)
		fprintf(stream, "Thread name: %s | ", display_name(table->thread_name, -1));
	fputs("\n\n", stream);
}

static struct line line_for(const struct table *table, const struct row *row, long max_name_size)
{
	const char *(*amount)(double) =
		table->section == SECTION_TRAFFIC ? display_bytes : display_time;
	const struct statistics *numbers = &row->statistics;
	uint64_t measured = numbers->calls - numbers->errors;
	struct line line = { {
		[NAME] = row == &table->total ? row->name : display_name(row->name, max_name_size),
		[TOTAL] = amount((double)numbers->total),
		[SHARE] = display_share((double)numbers->total,
					(double)table->total.statistics.total),
		[CALLS] = format_text("%" PRIu64, numbers->calls),
		[ERRORS] = format_text("%" PRIu64, numbers->errors),
		[DEVICE] = display_time((double)row->device_ns),
	} };

	if (table_has_spread(table)) {
		line.cells[RANK_MIN] = amount((double)row->spread.min);
		line.cells[RANK_MEAN] = amount((double)numbers->total / (double)table->ranks);
		line.cells[RANK_MAX] = amount((double)row->spread.max);
		line.cells[MAX_RANK] = format_text("%" PRIu64, row->spread.max_rank);
	}
	if (row != &table->total) {
		line.cells[AVERAGE] =
			measured ? amount((double)numbers->total / (double)measured) : "";
		line.cells[MIN] = measured ? amount((double)numbers->min) : "";
		line.cells[MAX] = measured ? amount((double)numbers->max) : "";
	}
	return line;
}

static bool has_column(const struct table *table, enum column column)
{
	if (table->section == SECTION_MARKS)
		return column == NAME || column == CALLS;
	if (column >= RANK_MIN)
		return table_has_spread(table);
	if (column == DEVICE)
		return table->has_device_time;
	return column != ERRORS || table->total.statistics.errors;
}

static void add_line(struct grid *grid, const struct table *table, struct line line)
{
	grid->columns = 0;
	for (enum column column = 0; column < COLUMN_COUNT; column++)
		if (has_column(table, column))
			line.cells[grid->columns++] = line.cells[column];
	grid_add(grid, line.cells);
}

static void print_directions(const struct row *total, FILE *stream)
{
	static const struct {
		enum direction direction;
		const char *words;
	} phrases[] = {
		{ DIRECTION_H2D, "to the device" },
		{ DIRECTION_D2H, "to the host" },
		{ DIRECTION_D2D, "device to device" },
		{ DIRECTION_OTHER, "fills and others" },
	};
	const char *before = "By direction: ";

	for (size_t i = 0; i < DIRECTION_COUNT; i++) {
		uint64_t bytes = total->by_direction[phrases[i].direction];

		if (bytes) {
			fprintf(stream, "%s%s %s", before, display_bytes((double)bytes),
				phrases[i].words);
			before = ", ";
		}
	}
	if (total->statistics.total)
		fputs("\n\n", stream);
}

static void print_failures(const struct table *table, long max_name_size, FILE *stream)
{
	FOR_EACH (row, table->rows) {
		const char *before = "";

		if (!row->errors.count)
			continue;
		fprintf(stream, "Failed: %s, %s in all: ", display_name(row->name, max_name_size),
			display_time((double)errors_time(row->errors)));
		FOR_EACH (error, row->errors) {
			fprintf(stream, "%s%" PRIu64 " %s", before, error->calls,
				display_name(error->name, -1));
			before = ", ";
		}
		fputc('\n', stream);
	}
	if (table->total.errors.count)
		fputc('\n', stream);
}

static void print_work_of_other_threads(const struct table *table, long max_name_size, FILE *stream)
{
	bool printed = false;

	FOR_EACH (row, table->rows) {
		if (row->process_device_ns <= row->device_ns)
			continue;
		fprintf(stream, "Device time of all threads during %s: %s\n",
			display_name(row->name, max_name_size),
			display_time((double)row->process_device_ns));
		printed = true;
	}
	if (printed)
		fputc('\n', stream);
}

void text_table_print(const struct table *table, long max_name_size, FILE *stream)
{
	bool bytes = table->section == SECTION_TRAFFIC;

	struct grid grid = { 0 };

	add_line(&grid, table,
		 (struct line){ { "Name", bytes ? "Byte" : "Time", bytes ? "Byte(%)" : "Time(%)",
				  "Calls", "Average", "Min", "Max", "Error", "Device", "Rank min",
				  "Rank mean", "Rank max", "Max in rank" } });
	FOR_EACH (row, table->rows)
		add_line(&grid, table, line_for(table, row, max_name_size));
	add_line(&grid, table, line_for(table, &table->total, max_name_size));
	print_heading(table, stream);
	grid_print(&grid, stream);
	print_failures(table, max_name_size, stream);
	if (table->has_device_time)
		print_work_of_other_threads(table, max_name_size, stream);
	if (bytes)
		print_directions(&table->total, stream);
}
