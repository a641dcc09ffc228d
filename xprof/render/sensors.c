#include "xprof/render/sensors.h"

#include <string.h>

#include "xprof/base/display.h"
#include "xprof/base/escape.h"

enum { TEXT_LEAST, TEXT_MEAN, TEXT_MOST, TEXT_TOTAL, TEXT_UNIT, TEXTS };

#define NS_IN_PERCENT_OF_SECOND 1e7

const char *sensor_title(const char *source, const char *device, const char *name)
{
	return join_text(device[0] ? join_text(source, " ", device) : source, " ", name);
}

struct sensor_track sensor_track_of(const struct sensor *sensor)
{
	const char *unit = sensor_unit_name(sensor->unit);

	if (!sensor->accumulates)
		return (struct sensor_track){ sensor->name, unit };
	if (sensor->unit == SENSOR_JOULES)
		return (struct sensor_track){ "power", "W" };
	if (sensor->unit == SENSOR_NS)
		return (struct sensor_track){ "cpu", "% of a core" };
	return (struct sensor_track){ sensor->name, format_text("%s/s", unit) };
}

double sensor_track_scale(const struct sensor *sensor)
{
	return sensor->accumulates && sensor->unit == SENSOR_NS ? 1 / NS_IN_PERCENT_OF_SECOND : 1;
}

/* For people */

static const char *with_prefix(double value, const char *unit)
{
	static const char *const prefixes[] = { "", "k", "M", "G", "T" };
	size_t prefix = 0;

	for (; value >= 999.995 && prefix + 1 < COUNT_OF(prefixes); prefix++)
		value /= 1000;
	return format_text("%.2f%s%s", value, prefixes[prefix], unit);
}

const char *display_joules(double joules)
{
	return with_prefix(joules, "J");
}

static const char *display_amount(enum sensor_unit unit, double value)
{
	switch (unit) {
	case SENSOR_NS:
		return display_time(value);
	case SENSOR_BYTES:
		return display_bytes(value);
	case SENSOR_COUNT:
		return format_text("%.0f", value);
	case SENSOR_PERCENT:
		return display_share(value, 100);
	default:
		return with_prefix(value, sensor_unit_name(unit));
	}
}

static const char *display_value(const struct sensor_figures *figures, double value)
{
	if (!figures->accumulates)
		return display_amount(figures->unit, value);
	if (figures->unit == SENSOR_JOULES)
		return with_prefix(value, "W");
	if (figures->unit == SENSOR_NS)
		return display_share(value, 1e9);
	if (figures->unit == SENSOR_COUNT)
		return with_prefix(value, "/s");
	return format_text("%s/s", display_amount(figures->unit, value));
}

static const char *words_for(const char *part)
{
	return !strcmp(part, "node")  ? "whole nodes"
	       : !strcmp(part, "cpu") ? "processors"
	       : !strcmp(part, "gpu") ? "GPUs"
				      : display_name(part, -1);
}

const char *energy_coverage(const struct table *energy)
{
	const char *text = NULL;

	FOR_EACH (row, energy->rows)
		text = join_text(text, ", ", words_for(row->name));
	return text;
}

static const char *about_energy(const struct table *energy, uint64_t recorded_ns)
{
	double joules = energy_joules(&energy->total);
	const char *parts = NULL;

	if (!energy->rows.count)
		return NULL;
	FOR_EACH (row, energy->rows)
		parts = join_text(parts, ", ",
				  format_text("%s in %s", display_joules(energy_joules(row)),
					      words_for(row->name)));
	return format_text("Energy: %s%s%s",
			   energy->rows.count > 1
				   ? format_text("%s (%s)", display_joules(joules), parts)
				   : parts,
			   recorded_ns ? ", at a mean of " : "",
			   recorded_ns ? with_prefix(joules * 1e9 / (double)recorded_ns, "W") : "");
}

static const char *remark(const struct table *table, const struct row *row,
			  UNUSED long max_name_size)
{
	return row == &table->total ? row->texts[0] : NULL;
}

COLUMN(least, "min", "Min", UNIT_TEXT, MERGE_NONE, TEXT_LEAST);
COLUMN(mean, NULL, "Mean", UNIT_TEXT, MERGE_NONE, TEXT_MEAN);
COLUMN(most, "max", "Max", UNIT_TEXT, MERGE_NONE, TEXT_MOST);
COLUMN(total, "total", "Total", UNIT_TEXT, MERGE_NONE, TEXT_TOTAL);
COLUMN(unit_name, "unit", NULL, UNIT_TEXT, MERGE_NONE, TEXT_UNIT);
COLUMN(readings, "calls", "Readings", UNIT_COUNT, MERGE_NONE, 0);

static const struct table_kind shown_kind = {
	.name = "counters",
	.title = "Counters",
	.cell_count = 1,
	.columns = COLUMNS(&least, &mean, &most, &total, &unit_name, &readings),
	.lacks_total = true,
	.remark = remark,
};

static const char **add_row(struct table *table, const struct sensor_figures *figures)
{
	struct row *row =
		table_append(table, sensor_title(figures->source, figures->device, figures->name));
	const char **texts = allocate(TEXTS * sizeof(*texts));

	row->cells[0] = figures->readings;
	row->texts = texts;
	return texts;
}

struct table sensors_for_people(const struct sensor_tables *tables, uint64_t recorded_ns)
{
	sensor_figures_list all = sensor_figures(&tables->sensors);
	struct table table = table_start(&shown_kind);
	const char **remarks = allocate(TEXTS * sizeof(*remarks));

	FOR_EACH (each, all) {
		if (each->accumulates && !each->total && strcmp(each->source, HOST_SOURCE) != 0)
			continue;

		const char **texts = add_row(&table, each);

		texts[TEXT_LEAST] = display_value(each, each->least);
		texts[TEXT_MEAN] = display_value(each, each->mean);
		texts[TEXT_MOST] = display_value(each, each->most);
		texts[TEXT_TOTAL] =
			each->accumulates ? display_amount(each->unit, each->total) : "";
	}
	if (table.rows.count < all.count)
		ARRAY_APPEND(table.facts,
			     (struct table_fact){ "unchanged", all.count - table.rows.count,
						  "more that stood still" });
	remarks[0] = about_energy(&tables->energy, recorded_ns);
	table.total.texts = remarks;
	return table;
}

/* For scripts */

static bool is_whole(double value)
{
	return value < 0x1p63 && value == (double)(json_int_t)value;
}

/* Nanoseconds and bytes are whole numbers, as everywhere else. */
static double rounded(enum sensor_unit unit, double value)
{
	bool is_fine = unit == SENSOR_NS || unit == SENSOR_BYTES || unit == SENSOR_HERTZ;

	return is_fine && value < 0x1p53 ? (double)(uint64_t)(value + 0.5) : value;
}

static const char *exact_text(enum sensor_unit unit, double value)
{
	value = rounded(unit, value);
	return format_text(is_whole(value) ? "%.0f" : "%.6f", value);
}

struct table sensors_for_csv(const struct sensor_tables *tables)
{
	sensor_figures_list all = sensor_figures(&tables->sensors);
	struct table table = table_start(&shown_kind);

	FOR_EACH (each, all) {
		const char **texts = add_row(&table, each);

		texts[TEXT_LEAST] = exact_text(each->unit, each->least);
		texts[TEXT_MOST] = exact_text(each->unit, each->most);
		texts[TEXT_TOTAL] = each->accumulates ? exact_text(each->unit, each->total) : "";
		texts[TEXT_UNIT] = sensor_unit_name(each->unit);
	}
	return table;
}

static void set_real(json_t *object, const char *key, enum sensor_unit unit, double value)
{
	value = rounded(unit, value);
	json_object_set_new(object, key,
			    is_whole(value) ? json_integer((json_int_t)value) : json_real(value));
}

static json_t *add_entry(json_t *root, const struct sensor_figures *figures, const char *name,
			 const char *unit)
{
	json_t *entry = json_new_entry(json_member(root, "counters", json_array));

	json_set_text(entry, "source", figures->source);
	if (figures->device[0])
		json_set_text(entry, "device", figures->device);
	json_set_text(entry, "name", name);
	json_set_text(entry, "unit", unit);
	set_real(entry, "min", figures->unit, figures->least);
	set_real(entry, "mean", figures->unit, figures->mean);
	set_real(entry, "max", figures->unit, figures->most);
	json_set_number(entry, "readings", figures->readings);
	return entry;
}

void sensors_add_json(json_t *root, const struct sensor_tables *tables)
{
	sensor_figures_list all = sensor_figures(&tables->sensors);

	FOR_EACH (each, all) {
		json_t *entry = add_entry(root, each, each->name, sensor_unit_name(each->unit));

		if (each->accumulates)
			set_real(entry, "total", each->unit, each->total);
		if (each->unit == SENSOR_JOULES)
			add_entry(root, each, "power", "W");
	}
	if (!tables->energy.rows.count)
		return;

	json_t *energy = json_member(root, "energy", json_object);

	set_real(energy, "total", SENSOR_JOULES, energy_joules(&tables->energy.total));
	json_set_text(energy, "unit", sensor_unit_name(SENSOR_JOULES));
	FOR_EACH (row, tables->energy.rows)
		set_real(json_member(energy, "parts", json_object), escape_invalid(row->name),
			 SENSOR_JOULES, energy_joules(row));
}
