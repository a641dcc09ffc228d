#include "xprof/model/compare/snapshot.h"

#include <string.h>
#include <sys/param.h>

#include "xprof/base/escape.h"
#include "xprof/model/tables/memory.h"

const struct fact_key fact_keys[] = {
	[FACT_WALL_TIME] = { "run", "wall_time" },
	[FACT_RECORDED_TIME] = { "run", "recorded_time" },
	[FACT_PROCESSES] = { "run", "processes" },
	[FACT_UNTIMED_COMMANDS] = { "run", "untimed_commands" },
	[FACT_PEAK_MEMORY] = { "memory", "peak" },
	[FACT_ALLOCATIONS] = { "memory", "allocations" },
	[FACT_NOT_FREED] = { "memory", "not_freed" },
};

struct snapshot *snapshot_start(const char *name)
{
	struct snapshot *snapshot = allocate(sizeof(*snapshot));

	snapshot->name = keep_text(name);
	for (size_t i = 0; i < FACT_COUNT; i++)
		snapshot->facts[i] = NO_FIGURE;
	return snapshot;
}

struct snapshot_table *snapshot_find_table(const struct snapshot *snapshot,
					   const struct table_kind *kind, int level)
{
	FOR_EACH (table, snapshot->tables)
		if ((*table)->kind == kind && (*table)->level == level)
			return *table;
	return NULL;
}

struct snapshot_table *snapshot_table(struct snapshot *snapshot, const struct table_kind *kind,
				      int level)
{
	struct snapshot_table *table = snapshot_find_table(snapshot, kind, level);

	if (table)
		return table;
	table = allocate(sizeof(*table));
	*table = (struct snapshot_table){ .kind = kind,
					  .level = level,
					  .total.name = "Total",
					  .places.value_size = sizeof(size_t) };
	ARRAY_APPEND(snapshot->tables, table);
	return table;
}

const struct snapshot_row *snapshot_find_row(const struct snapshot_table *table, const char *name)
{
	const size_t *place = table ? index_find(&table->places, TEXT_KEY(name)) : NULL;

	return place ? &table->rows.items[*place - 1] : NULL;
}

bool column_is_figure(const struct column *column)
{
	return column->name && column->unit != UNIT_TEXT && column->unit != UNIT_FLAG &&
	       column->unit != UNIT_ERRORS;
}

uint64_t snapshot_figure(const struct table_kind *kind, const struct snapshot_row *row,
			 const char *name)
{
	for (size_t i = 0; row && i < kind->columns.count; i++) {
		const struct column *column = kind->columns.items[i];

		if (column->name && !column->json_group && !strcmp(column->name, name))
			return row->figures[i];
	}
	return NO_FIGURE;
}

static uint64_t merged(const struct column *column, uint64_t a, uint64_t b)
{
	bool is_over_calls = !column->json_group && !column->derive;

	if (column->rule == MERGE_SUM && !column->derive)
		return a == NO_FIGURE ? b : b == NO_FIGURE ? a : a + b;
	if (column->rule == MERGE_MIN && is_over_calls)
		return a && b ? MIN(a, b) : MAX(a, b);
	return column->rule == MERGE_MAX && is_over_calls ? MAX(a, b) : NO_FIGURE;
}

static void add_figures(const struct table_kind *kind, struct snapshot_row *sum,
			const uint64_t *figures)
{
	size_t size = kind->columns.count * sizeof(*figures);

	if (!sum->figures) {
		sum->figures = memcpy(allocate(size), figures, size);
		return;
	}
	for (size_t i = 0; i < kind->columns.count; i++)
		sum->figures[i] = merged(kind->columns.items[i], sum->figures[i], figures[i]);
}

void snapshot_add_row(struct snapshot_table *table, const char *name, const uint64_t *figures)
{
	size_t *place = index_get(&table->places, TEXT_KEY(name));

	if (!*place || !table->rows.items) {
		ARRAY_APPEND(table->rows, (struct snapshot_row){ .name = keep_text(name) });
		*place = table->rows.count;
	}
	add_figures(table->kind, &table->rows.items[*place - 1], figures);
}

void snapshot_add_total(struct snapshot_table *table, const uint64_t *figures)
{
	add_figures(table->kind, &table->total, figures);
}

static const uint64_t *figures_of(const struct table *table, const struct row *row,
				  uint64_t *figures)
{
	for (size_t i = 0; i < table->kind->columns.count; i++) {
		const struct column *column = table->kind->columns.items[i];

		figures[i] = column_is_figure(column) && column_applies(column, table, row)
				     ? column_integer(column, table, row)
				     : NO_FIGURE;
	}
	return figures;
}

static void add_table(struct snapshot *snapshot, const struct table *table)
{
	struct snapshot_table *sum = snapshot_table(snapshot, table->kind, table->level);
	uint64_t *figures = allocate(table->kind->columns.count * sizeof(*figures));

	sum->backends = keep_text(table->backends);
	FOR_EACH (row, table->rows)
		snapshot_add_row(sum, row->name, figures_of(table, row, figures));
	snapshot_add_total(sum, figures_of(table, &table->total, figures));
}

static void take_settings(const char **settings, const struct description *description,
			  backend_list shown)
{
	settings[SETTING_COMMAND] = "";
	FOR_EACH (word, description->command)
		settings[SETTING_COMMAND] =
			join_text(settings[SETTING_COMMAND], " ", keep_text(escape_invalid(*word)));
	settings[SETTING_SCOPE] = keep_text(escape_invalid(description->scope ?: ""));
	settings[SETTING_MODE] = mode_names[description->mode];
	settings[SETTING_TIMING] = description->device_timing ? "on" : "off";
	settings[SETTING_BACKENDS] = keep_text(backends_names(shown));
}

const struct snapshot *snapshot_of(const struct job_data *job)
{
	const struct run *whole = job->whole;
	struct snapshot *snapshot = snapshot_start(whole->directory);

	FOR_EACH (table, job->tally.tables)
		add_table(snapshot, table);
	snapshot->facts[FACT_WALL_TIME] = whole->wall_ns;
	snapshot->facts[FACT_RECORDED_TIME] = whole->recorded_ns;
	snapshot->facts[FACT_PROCESSES] = job->tally.processes;
	snapshot->facts[FACT_UNTIMED_COMMANDS] = job->tally.untimed_commands;
	if (job->memory.rows.count) {
		snapshot->facts[FACT_PEAK_MEMORY] = job->memory.total.cells[MEMORY_PEAK];
		snapshot->facts[FACT_ALLOCATIONS] = job->memory.total.cells[MEMORY_ALLOCATIONS];
		snapshot->facts[FACT_NOT_FREED] = job->memory.total.cells[MEMORY_NOT_FREED];
	}
	snapshot->ranks = job->is_single ? 1 : job->merge.ranks.count;
	snapshot->exit_status = (uint64_t)whole->description.exit_status;
	snapshot->is_complete = job->notes.complete;
	if (whole->described)
		take_settings(snapshot->settings, &whole->description, job->reading.shown);
	return snapshot;
}

/* NULL if the row is not that of a kernel with its launch shape. */
static const char *shape_in(const struct snapshot_table *table, const struct snapshot_row *row)
{
	const char *shape = strrchr(row->name, '[');

	return table->kind->number == SECTION_DEVICE && shape && shape[1] == '{' ? shape : NULL;
}

bool snapshot_has_shapes(const struct snapshot *snapshot)
{
	FOR_EACH (table, snapshot->tables)
		FOR_EACH (row, (*table)->rows)
			if (shape_in(*table, row))
				return true;
	return false;
}

const struct snapshot *snapshot_without_shapes(const struct snapshot *snapshot)
{
	if (!snapshot_has_shapes(snapshot))
		return snapshot;

	struct snapshot *copy = memcpy(allocate(sizeof(*copy)), snapshot, sizeof(*copy));

	copy->tables = (__typeof__(copy->tables)){ 0 };
	FOR_EACH (each, snapshot->tables) {
		struct snapshot_table *table = snapshot_table(copy, (*each)->kind, (*each)->level);

		table->backends = (*each)->backends;
		table->total = (*each)->total;
		FOR_EACH (row, (*each)->rows) {
			const char *shape = shape_in(*each, row);

			snapshot_add_row(table,
					 shape ? tally_row_name(copy_text(
							 row->name, (size_t)(shape - row->name)))
					       : row->name,
					 row->figures);
		}
	}
	return copy;
}
