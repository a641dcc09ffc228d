#include "xprof/reports/diff/report.h"

static json_t *figure_to_json(uint64_t figure)
{
	return figure == NO_FIGURE ? json_null() : json_integer((json_int_t)figure);
}

static void set_pair(json_t *object, const char *group, const char *key, uint64_t before,
		     uint64_t after)
{
	if (before != NO_FIGURE || after != NO_FIGURE)
		json_object_set_new(
			group ? json_member(object, group, json_object) : object, key,
			json_pack("[oo]", figure_to_json(before), figure_to_json(after)));
}

static void add_row(json_t *data, const struct table_kind *kind, const struct row *compared,
		    const struct snapshot_row *base, const struct snapshot_row *run)
{
	json_t *object = json_member(data, compared->name, json_object);

	for (size_t i = 0; i < kind->columns.count; i++) {
		const struct column *column = kind->columns.items[i];
		uint64_t before = base ? base->figures[i] : NO_FIGURE;
		uint64_t after = run ? run->figures[i] : NO_FIGURE;

		if (!column->omits_zero || (base && before) || (run && after))
			set_pair(object, column->json_group, column->name, before, after);
	}
	if (compared->cells[DIFF_VERDICT] == VERDICT_NOISE)
		json_object_set_new(object, "noise", json_true());
}

static void add_table(json_t *root, const struct table_pair *pair, const struct table *table)
{
	json_t *entry = json_member(root, pair->kind->name, json_object);

	if (pair->kind->has_levels)
		entry = json_member(entry, format_text("%d", pair->level), json_object);

	json_t *data = json_member(entry, "data", json_object);

	FOR_EACH (row, table->rows)
		add_row(data, pair->kind, row, snapshot_find_row(pair->base, row->name),
			snapshot_find_row(pair->run, row->name));
	add_row(data, pair->kind, &table->total, pair->base ? &pair->base->total : NULL,
		pair->run ? &pair->run->total : NULL);
}

json_t *diff_to_json(const struct diff *diff)
{
	json_t *root = json_object();

	for (size_t i = 0; i < diff->pairs.count; i++)
		add_table(root, &diff->pairs.items[i], &diff->tables.items[i + 1]);
	for (size_t i = 0; i < FACT_COUNT; i++)
		set_pair(root, fact_keys[i].object, fact_keys[i].name, diff->base->facts[i],
			 diff->run->facts[i]);

	json_t *run = json_member(root, "run", json_object);

	json_object_set_new(run, "complete",
			    json_pack("[bb]", diff->base->is_complete, diff->run->is_complete));
	set_pair(run, "job", "ranks", diff->base->ranks, diff->run->ranks);

	json_t *notes = json_member(run, "notes", json_array);
	json_t *codes = json_member(run, "note_codes", json_array);

	FOR_EACH (each, diff->notes.all) {
		json_append_text(notes, note_line(each));
		json_append_text(codes, note_code(each));
	}
	return root;
}
