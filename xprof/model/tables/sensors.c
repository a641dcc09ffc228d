#include "xprof/model/tables/sensors.h"

#include <string.h>
#include <sys/param.h>

/* Summaries store them in this order. From LENGTH on they are real numbers. */
enum { READINGS, UNIT, ACCUMULATES, LENGTH, SUM, LEAST, MOST, SENSOR_CELLS };

COLUMN(readings, NULL, NULL, UNIT_COUNT, MERGE_SUM, READINGS);
COLUMN(unit_of_row, NULL, NULL, UNIT_COUNT, MERGE_MAX, UNIT);
COLUMN(accumulates, NULL, NULL, UNIT_FLAG, MERGE_MAX, ACCUMULATES);
COLUMN(length, NULL, NULL, UNIT_NS, MERGE_REAL_SUM, LENGTH);
/* The amount; or for a level, the sum of each value times its length. */
COLUMN(sum, NULL, NULL, UNIT_COUNT, MERGE_REAL_SUM, SUM);
COLUMN(least, NULL, NULL, UNIT_COUNT, MERGE_MIN, LEAST);
COLUMN(most, NULL, NULL, UNIT_COUNT, MERGE_MAX, MOST);

/* A row's name is "source/device/name". */
const struct table_kind sensors_kind = {
	.name = "counters",
	.cell_count = SENSOR_CELLS,
	.columns = COLUMNS(&readings, &unit_of_row, &accumulates, &length, &sum, &least, &most),
	.number = 120,
};

COLUMN(microjoules, NULL, NULL, UNIT_COUNT, MERGE_REAL_SUM, 0);

const struct table_kind energy_kind = {
	.name = "energy",
	.cell_count = 1,
	.columns = COLUMNS(&microjoules),
	.number = 121,
};

static void add_sensor(struct table *table, const struct sensor *sensor)
{
	const struct sensor_totals *totals = &sensor->totals;

	table_add(table, format_text("%s/%s/%s", sensor->source, sensor->device, sensor->name),
		  (uint64_t[SENSOR_CELLS]){
			  [READINGS] = totals->readings,
			  [UNIT] = sensor->unit,
			  [ACCUMULATES] = sensor->accumulates,
			  [LENGTH] = cell_of_real((double)totals->ns),
			  [SUM] = cell_of_real(sensor->accumulates ? (double)totals->amount
								   : totals->value_by_ns),
			  [LEAST] = cell_of_real(totals->least),
			  [MOST] = cell_of_real(totals->most),
		  });
}

static void add_energy(struct table *table, const double *of_part)
{
	static const char *const names[ENERGY_PARTS] = {
		[PART_NODE] = "node", [PART_CPU] = "cpu",	 [PART_MEMORY] = "memory",
		[PART_GPU] = "gpu",   [PART_GPU_IN_CPU] = "gpu",
	};

	for (enum energy_part part = PART_NODE; part < ENERGY_PARTS; part++) {
		bool is_in_another = (part != PART_NODE && of_part[PART_NODE]) ||
				     (part == PART_GPU_IN_CPU && of_part[PART_CPU]);

		if (of_part[part] && !is_in_another)
			table_add(table, names[part], (uint64_t[]){ cell_of_real(of_part[part]) });
	}
}

struct sensor_tables sensor_tables_of(const struct run *run, backend_list shown)
{
	struct sensor_tables tables = { table_start(&sensors_kind), table_start(&energy_kind) };
	double of_part[ENERGY_PARTS] = { 0 };

	FOR_EACH (sensor, run->sensors.all)
		if (sensor_is_shown(sensor, shown)) {
			add_sensor(&tables.sensors, sensor);
			of_part[sensor->part] += (double)sensor->totals.amount;
		}
	add_energy(&tables.energy, of_part);
	return tables;
}

static double real_in(const struct row *row, unsigned cell)
{
	return sensor_plausible(real_of_cell(row->cells[cell]));
}

static struct sensor_figures figures_of(const struct row *row)
{
	char *name = keep_text(row->name);
	const char *source = strsep(&name, "/");
	const char *device = strsep(&name, "/");
	struct sensor_figures figures = {
		.source = source,
		.device = device ?: "",
		.name = name ?: "",
		.unit = row->cells[UNIT] < SENSOR_UNITS ? row->cells[UNIT] : SENSOR_COUNT,
		.accumulates = row->cells[ACCUMULATES],
		.readings = row->cells[READINGS],
		.least = real_in(row, LEAST),
		.most = real_in(row, MOST),
	};
	double ns = MAX(real_in(row, LENGTH), 1);

	if (!figures.accumulates) {
		figures.mean = MAX(MIN(real_in(row, SUM) / ns, figures.most), figures.least);
		return figures;
	}
	figures.total = sensor_amount(figures.unit, real_in(row, SUM));
	figures.mean = figures.total * 1e9 / ns;
	/* Rates may come from another meter or clock than the total. */
	figures.least = MIN(figures.least, figures.mean);
	figures.most = MAX(figures.most, figures.mean);
	return figures;
}

static int by_names(const void *left, const void *right)
{
	const struct sensor_figures *a = left;
	const struct sensor_figures *b = right;

	return COMPARE(!strcmp(b->source, HOST_SOURCE), !strcmp(a->source, HOST_SOURCE))
		       ?: strcmp(a->source, b->source)
			  ?: strverscmp(a->device, b->device) ?: strcmp(a->name, b->name);
}

sensor_figures_list sensor_figures(const struct table *sensors)
{
	sensor_figures_list list = { 0 };

	FOR_EACH (row, sensors->rows)
		ARRAY_APPEND(list, figures_of(row));
	ARRAY_SORT(list, by_names);
	return list;
}

double energy_joules(const struct row *row)
{
	return sensor_amount(SENSOR_JOULES, real_in(row, 0));
}

const char *sensor_unit_name(enum sensor_unit unit)
{
	static const char *const names[SENSOR_UNITS] = {
		"count", "ns", "bytes", "J", "Hz", "C", "%"
	};

	return names[unit];
}
