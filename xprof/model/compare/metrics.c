#include "xprof/model/compare/metrics.h"

#include <sys/param.h>

const struct metric metrics[] = {
	{ "wall_time", "Wall time", UNIT_NS, .fact = FACT_WALL_TIME },
	{ "host_time", "Host time", UNIT_NS, "time", .section = SECTION_HOST },
	{ "host_calls", "Host calls", UNIT_COUNT, "call", .section = SECTION_HOST },
	{ "device_time", "Device time", UNIT_NS, "time", .section = SECTION_DEVICE },
	{ "device_calls", "Device commands", UNIT_COUNT, "call", .section = SECTION_DEVICE },
	{ "range_time", "Range time", UNIT_NS, "time", .section = SECTION_RANGES },
	{ "bytes", "Traffic", UNIT_BYTES, "time", .section = SECTION_TRAFFIC },
	{ "memory", "Peak device memory", UNIT_BYTES, .fact = FACT_PEAK_MEMORY },
	{ NULL, "Device allocations", UNIT_COUNT, .fact = FACT_ALLOCATIONS },
	{ NULL, "Device memory not freed", UNIT_BYTES, .fact = FACT_NOT_FREED },
};
const size_t metric_count = COUNT_OF(metrics);

static void add(struct metric_value *sum, const struct metric *metric,
		const struct table_kind *kind, const struct snapshot_row *row)
{
	uint64_t max = snapshot_figure(kind, row, "max");

	if (sum->value == NO_FIGURE)
		sum->value = 0;
	sum->value += snapshot_figure(kind, row, metric->column);
	if (max != NO_FIGURE)
		sum->longest_call = MAX(sum->longest_call, max);
}

/* A layer's bytes are also the driver's, if that has a table. */
static bool repeats_lower_table(const struct snapshot *snapshot, const struct snapshot_table *table)
{
	if (table->kind->number == SECTION_TRAFFIC && backends_have_layer_at(table->level))
		FOR_EACH (other, snapshot->tables)
			if ((*other)->kind == table->kind && (*other)->level < table->level &&
			    (*other)->rows.count)
				return true;
	return false;
}

struct metric_value metric_measure(const struct metric *metric, const char *glob,
				   const struct snapshot *snapshot)
{
	struct metric_value sum = { metric->column ? NO_FIGURE : snapshot->facts[metric->fact], 0 };

	FOR_EACH (table, snapshot->tables)
		if (metric->column && (*table)->kind->number == metric->section &&
		    (glob || !repeats_lower_table(snapshot, *table)))
			FOR_EACH (row, (*table)->rows)
				if (!glob || scope_glob_matches(glob, row->name))
					add(&sum, metric, (*table)->kind, row);
	return sum;
}
