/* The counters of --sample: each reading, and each rank's totals. */
#include "xprof/model/tables/sensors.h"
#include "xprof/reports/export/state.h"

static struct sql_value device_or_null(const char *device)
{
	return SQL_TEXT(device[0] ? device : NULL);
}

static struct sql_value real_if(bool is_there, double value)
{
	return is_there ? SQL_REAL(value) : SQL_INTEGER(SQL_NULL);
}

void export_add_reading(struct export_rank *rank, const struct span *span)
{
	const struct sensor *sensor = span->reading.sensor;
	int64_t end = export_ns(rank, span->end);

	DATABASE_RUN(
		rank->exporter->database,
		"INSERT INTO counters VALUES (?, ?, NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
		SQL_INTEGER(rank->rank),
		SQL_INTEGER(strcmp(sensor->source, HOST_SOURCE) ? SQL_NULL : (int64_t)span->pid),
		SQL_TEXT(sensor->source), SQL_TEXT(sensor->name),
		SQL_TEXT(sensor_unit_name(sensor->unit)), SQL_INTEGER(end),
		SQL_REAL(span->reading.value), device_or_null(sensor->device),
		SQL_INTEGER(end - export_ns(rank, span->start)),
		real_if(sensor->accumulates,
			sensor_amount(sensor->unit, (double)span->reading.amount)));
}

void export_add_sensor_totals(struct exporter *exporter, const struct run *run)
{
	struct sensor_tables tables = sensor_tables_of(run, exporter->request->job->reading.shown);
	sensor_figures_list all = sensor_figures(&tables.sensors);

	FOR_EACH (each, all)
		DATABASE_RUN(exporter->database,
			     "INSERT INTO counter_totals VALUES (?, NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
			     SQL_INTEGER(run->description.rank), SQL_TEXT(each->source),
			     device_or_null(each->device), SQL_TEXT(each->name),
			     SQL_TEXT(sensor_unit_name(each->unit)), SQL_REAL(each->least),
			     SQL_REAL(each->mean), SQL_REAL(each->most),
			     real_if(each->accumulates, each->total));
}
