#include "xprof/model/tables/kinds.h"

#include <inttypes.h>
#include <string.h>

#include "xprof/base/display.h"
#include "xprof/model/tables/host_time.h"
#include "xprof/model/tables/labelled_memory.h"
#include "xprof/model/tables/memory.h"
#include "xprof/model/tables/rank_times.h"
#include "xprof/model/tables/sensors.h"
#include "xprof/model/tables/statistics.h"

static int by_falling_total(const void *left, const void *right)
{
	const struct row *a = left;
	const struct row *b = right;

	return COMPARE(b->cells[CELL_TOTAL], a->cells[CELL_TOTAL]) ?: strcmp(a->name, b->name);
}

/* Counts and amounts */

static bool has_successes(const uint64_t *cells)
{
	return cells[CELL_CALLS] > cells[CELL_FAILED];
}

static uint64_t successes(UNUSED const struct table *table, const struct row *row)
{
	return row->cells[CELL_CALLS] - row->cells[CELL_FAILED];
}

COLUMN(calls, "call", "Calls", UNIT_COUNT, MERGE_SUM, CELL_CALLS, .csv_name = "calls");
COLUMN(total_time, "time", "Time", UNIT_NS, MERGE_SUM, CELL_TOTAL, .csv_name = "total");
COLUMN(total_bytes, "time", "Byte", UNIT_BYTES, MERGE_SUM, CELL_TOTAL, .csv_name = "total");
COLUMN(time_share, NULL, "Time(%)", UNIT_SHARE, MERGE_NONE, CELL_TOTAL);
COLUMN(byte_share, NULL, "Byte(%)", UNIT_SHARE, MERGE_NONE, CELL_TOTAL);
COLUMN(average, NULL, "Average", UNIT_OF_TABLE, MERGE_NONE, CELL_TOTAL, .divisor = successes,
       .is_blank_in_total = true);
COLUMN(min, "min", "Min", UNIT_OF_TABLE, MERGE_MIN, CELL_MIN, .has_value = has_successes,
       .is_blank_in_total = true);
COLUMN(max, "max", "Max", UNIT_OF_TABLE, MERGE_MAX, CELL_MAX, .has_value = has_successes,
       .is_blank_in_total = true);

/* The spread of a row's total over a job's ranks */

static bool is_merged(const struct table *table, UNUSED const struct row *row)
{
	return table->ranks && !table->thread;
}

/* A rank that lacks the row has spent nothing on it. */
static uint64_t least_of_all_ranks(const struct table *table, const struct row *row)
{
	return row->cells[CELL_RANKS] < table->ranks ? 0 : row->cells[CELL_RANK_MIN];
}

static uint64_t all_ranks(const struct table *table, UNUSED const struct row *row)
{
	return table->ranks;
}

static bool has_ranks(const uint64_t *cells)
{
	return cells[CELL_RANKS];
}

#define OVER_RANKS(csv) \
	.json_group = "ranks", .csv_name = (csv), .applies = is_merged, .has_value = has_ranks

COLUMN(ranks, NULL, NULL, UNIT_COUNT, MERGE_SUM, CELL_RANKS);
COLUMN(rank_min, "min", "Rank min", UNIT_OF_TABLE, MERGE_MIN, CELL_RANK_MIN, OVER_RANKS("rank_min"),
       .derive = least_of_all_ranks);
COLUMN(rank_mean, "mean", "Rank mean", UNIT_OF_TABLE, MERGE_NONE, CELL_TOTAL,
       OVER_RANKS("rank_mean"), .divisor = all_ranks);
COLUMN(rank_max, "max", "Rank max", UNIT_OF_TABLE, MERGE_MAX, CELL_RANK_MAX,
       OVER_RANKS("rank_max"));
COLUMN(max_rank, "max_rank", "Max in rank", UNIT_COUNT, MERGE_RANK_OF_MAX, CELL_MAX_RANK,
       OVER_RANKS("max_rank"));

#define SPREAD &ranks, &rank_min, &rank_mean, &rank_max, &max_rank

/* Host calls */

static bool has_errors(UNUSED const struct table *table, const struct row *row)
{
	return row->errors.count;
}

static uint64_t time_of_errors(UNUSED const struct table *table, const struct row *row)
{
	return errors_time(row->errors);
}

static const char *about_errors(const struct table *table, const struct row *row,
				long max_name_size)
{
	const char *list = "";

	if (!row->errors.count || row == &table->total)
		return NULL;
	FOR_EACH (error, row->errors)
		list = format_text("%s%s%" PRIu64 " %s", list, list[0] ? ", " : "", error->calls,
				   display_name(error->name, -1));
	return format_text("Failed: %s, %s in all: %s", display_name(row->name, max_name_size),
			   display_time((double)errors_time(row->errors)), list);
}

COLUMN(failed, "error", "Error", UNIT_COUNT, MERGE_SUM, CELL_FAILED, .csv_name = "errors",
       .omits_zero = true);
COLUMN(error_time, "error_time", NULL, UNIT_NS, MERGE_NONE, NO_CELL, .applies = has_errors,
       .derive = time_of_errors);
COLUMN(errors, "errors", NULL, UNIT_ERRORS, MERGE_NONE, NO_CELL, .applies = has_errors);

static const struct table_kind host_kind = {
	.name = "host",
	.title = "{}",
	.unit = UNIT_NS,
	.cell_count = MEASURE_CELLS,
	.columns = COLUMNS(&calls, &failed, &error_time, &errors, &total_time, &min, &max,
			   DISTRIBUTION_COLUMNS, SPREAD),
	.text_columns = COLUMNS(&total_time, &time_share, &calls, &average, &min, &max, &failed,
				SPREAD, DISTRIBUTION_COLUMNS),
	.number = SECTION_HOST,
	.has_levels = true,
	.order = by_falling_total,
	.remark = about_errors,
};

/* Device commands */

static const struct table_kind device_kind = {
	.name = "device",
	.title = "Device profiling",
	.unit = UNIT_NS,
	.cell_count = MEASURE_CELLS,
	.columns = COLUMNS(&calls, &total_time, &min, &max, DISTRIBUTION_COLUMNS,
			   &command_kind_column, &queued_column, SPREAD),
	.text_columns = COLUMNS(&total_time, &time_share, &calls, &average, &min, &max, SPREAD,
				DISTRIBUTION_COLUMNS, &queued_column),
	.number = SECTION_DEVICE,
	.order = by_falling_total,
};

/* Traffic */

static const char *about_directions(const struct table *table, const struct row *row,
				    UNUSED long max_name_size)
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
	const char *text = NULL;

	/* Bytes that no device moved, such as those of messages, have no direction. */
	if (!row->cells[CELL_TIMED_BYTES] &&
	    row->cells[CELL_BY_DIRECTION + DIRECTION_OTHER] == row->cells[CELL_TOTAL])
		return NULL;
	for (size_t i = 0; row == &table->total && i < COUNT_OF(phrases); i++) {
		uint64_t bytes = row->cells[CELL_BY_DIRECTION + phrases[i].direction];

		if (bytes)
			text = format_text("%s%s %s %s", text ? text : "By direction",
					   text ? "," : ":", display_bytes((double)bytes),
					   phrases[i].words);
	}
	return text;
}

#define DIRECTION(name, direction)                                                        \
	COLUMN(name, #name, NULL, UNIT_BYTES, MERGE_SUM, CELL_BY_DIRECTION + (direction), \
	       .json_group = "directions", .omits_zero = true)

DIRECTION(other, DIRECTION_OTHER);
DIRECTION(h2d, DIRECTION_H2D);
DIRECTION(d2h, DIRECTION_D2H);
DIRECTION(d2d, DIRECTION_D2D);

static const struct table_kind traffic_kind = {
	.name = "traffic",
	.title = "Explicit memory traffic ({})",
	.unit = UNIT_BYTES,
	.cell_count = MEASURE_CELLS,
	.columns = COLUMNS(&calls, &total_bytes, &min, &max, SPREAD, &other, &h2d, &d2h, &d2d,
			   &timed_bytes_column, &timed_ns_column, &bandwidth_column),
	.text_columns = COLUMNS(&total_bytes, &byte_share, &calls, &average, &min, &max, SPREAD,
				&bandwidth_column),
	.number = SECTION_TRAFFIC,
	.has_levels = true,
	.order = by_falling_total,
	.remark = about_directions,
};

/* Ranges. Their optional columns are those of device time. */

static bool has_device_time(const struct table *table, UNUSED const struct row *row)
{
	return table->has_optional_columns;
}

static bool has_process_device_time(const struct table *table, const struct row *row)
{
	return table->has_optional_columns && row->cells[CELL_IS_STARTED];
}

static const char *about_other_threads(const struct table *table, const struct row *row,
				       long max_name_size)
{
	uint64_t ns = row->cells[CELL_PROCESS_DEVICE_NS];

	if (!table->has_optional_columns || row == &table->total ||
	    ns <= row->cells[CELL_DEVICE_NS])
		return NULL;
	return format_text("Device time of all threads during %s: %s",
			   display_name(row->name, max_name_size), display_time((double)ns));
}

COLUMN(device_time, "device_time", "Device", UNIT_NS, MERGE_SUM, CELL_DEVICE_NS,
       .csv_name = "total", .csv_section = "ranges_device", .applies = has_device_time);
COLUMN(process_device_time, "process_device_time", NULL, UNIT_NS, MERGE_SUM, CELL_PROCESS_DEVICE_NS,
       .applies = has_process_device_time);
COLUMN(is_started, NULL, NULL, UNIT_FLAG, MERGE_MAX, CELL_IS_STARTED);

static const struct table_kind ranges_kind = {
	.name = "ranges",
	.title = "Ranges",
	.unit = UNIT_NS,
	.cell_count = MEASURE_CELLS,
	.columns = COLUMNS(&calls, &total_time, &min, &max, &device_time, &process_device_time,
			   &is_started, DISTRIBUTION_COLUMNS, SPREAD),
	.text_columns = COLUMNS(&total_time, &time_share, &calls, &average, &min, &max,
				&device_time, SPREAD, DISTRIBUTION_COLUMNS),
	.number = SECTION_RANGES,
	.order = by_falling_total,
	.remark = about_other_threads,
};

/* Marks */

static const struct table_kind marks_kind = {
	.name = "marks",
	.title = "Marks",
	.unit = UNIT_NS,
	.cell_count = MEASURE_CELLS,
	.columns = COLUMNS(&calls),
	.number = SECTION_MARKS,
	.order = by_falling_total,
};

/* Device models. With no title, they are not among the tally's sections. */

COLUMN(model_count, "count", NULL, UNIT_COUNT, MERGE_SUM, MODEL_COUNT);
COLUMN(model_busy, "busy_time", NULL, UNIT_NS, MERGE_SUM, MODEL_BUSY_NS);
COLUMN(model_min, "min", NULL, UNIT_NS, MERGE_MIN, MODEL_MIN);
COLUMN(model_max, "max", NULL, UNIT_NS, MERGE_MAX, MODEL_MAX);
COLUMN(model_is_upper_bound, "busy_time_is_upper_bound", NULL, UNIT_FLAG, MERGE_MAX,
       MODEL_IS_UPPER_BOUND, .omits_zero = true);

const struct table_kind device_models_kind = {
	.name = "device_models",
	.unit = UNIT_NS,
	.cell_count = MODEL_CELLS,
	.columns =
		COLUMNS(&model_count, &model_busy, &model_min, &model_max, &model_is_upper_bound),
	.number = 100,
};

const struct table_kind *kind_numbered(uint64_t number)
{
	static const struct table_kind *const kinds[] = {
		&host_kind,   &device_kind,	     &traffic_kind,    &ranges_kind,
		&marks_kind,  &device_models_kind,   &rank_times_kind, &host_time_kind,
		&memory_kind, &labelled_memory_kind, &sensors_kind,    &energy_kind,
	};

	for (size_t i = 0; i < COUNT_OF(kinds); i++)
		if (kinds[i]->number == number)
			return kinds[i];
	return NULL;
}
