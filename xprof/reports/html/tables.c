/* Which tables the page has: the tally's, and those of the diff. */
#include "xprof/model/compare/diff.h"
#include "xprof/model/tables/callers.h"
#include "xprof/model/tables/hottest.h"
#include "xprof/model/tables/kinds.h"
#include "xprof/render/html.h"
#include "xprof/render/sensors.h"
#include "xprof/reports/html/colours.h"
#include "xprof/reports/html/page.h"

#define MAX_TABLES 64
#define MAX_ROWS 8000 /* of all tables together */
#define FRAME_NAME_SIZE 60

static json_t *table_to_json(const struct page *page, const struct table *table, size_t table_count)
{
	return html_table(
		table,
		page_limit(page, MAX_ROWS / (table_count < MAX_TABLES ? table_count : MAX_TABLES)),
		page->name_size);
}

static bool is_section(const struct table *table, enum section section)
{
	return table->kind == kind_numbered(section);
}

static const char *colour_of_row(const struct table *table, const struct row *row,
				 backend_list shown)
{
	if (is_section(table, SECTION_HOST) || is_section(table, SECTION_DEVICE))
		return colour_of_name(row->name, is_section(table, SECTION_DEVICE), shown);
	if (is_section(table, SECTION_RANGES))
		return "range";
	return table->kind->unit == UNIT_BYTES ? "transfer" : "host";
}

/* The text has a name only in the first of its rows, which would not do once they are sorted. */
static struct table costliest_callers(const struct table *table, long name_size)
{
	struct table few = table->kind->abridge(table, name_size);

	FOR_EACH (row, few.rows)
		if (!row->name[0] && row > few.rows.items)
			row->name = row[-1].name;
	return few;
}

/* The tally has it as a line, and so it has no title. */
static struct table titled_memory(const struct job_data *job)
{
	struct table table = job->memory;
	struct table_kind *kind = allocate(sizeof(*kind));

	*kind = *table.kind;
	kind->title = "Device memory";
	table.kind = kind;
	return table;
}

static table_list tables_of(const struct job_data *job)
{
	struct table hottest = hottest_table(job->whole);
	struct table sampled = sensors_for_people(&job->sampled, job->whole->recorded_ns);
	table_list callers = { 0 };
	table_list tables = { 0 };

	FOR_EACH (table, job->tally.tables)
		ARRAY_APPEND(tables, *table);
	if (job->memory.rows.count)
		ARRAY_APPEND(tables, titled_memory(job));
	if (job->labelled_memory.rows.count)
		ARRAY_APPEND(tables, job->labelled_memory);
	if (sampled.rows.count)
		ARRAY_APPEND(tables, sampled);
	callers_add_tables(&callers, job->whole, job->reading.shown);
	FOR_EACH (table, callers)
		ARRAY_APPEND(tables, costliest_callers(table, FRAME_NAME_SIZE));
	if (hottest.rows.count)
		ARRAY_APPEND(tables, hottest);
	return tables;
}

void page_add_tables(const struct page *page, json_t *root)
{
	const struct job_data *job = page->request->job;
	table_list tables = tables_of(job);
	json_t *list = json_member(root, "tables", json_array);

	for (size_t i = 0; i < tables.count && i < page_limit(page, MAX_TABLES); i++) {
		const struct table *table = &tables.items[i];
		json_t *object = table_to_json(page, table, tables.count);
		json_t *rows = json_object_get(object, "rows");
		bool adds_up_time = table->kind->unit == UNIT_NS && !table->kind->lacks_total &&
				    !is_section(table, SECTION_MARKS);

		for (size_t at = 0; at < json_array_size(rows); at++)
			json_set_text(
				json_array_get(rows, at), "colour",
				colour_of_row(table, &table->rows.items[at], job->reading.shown));
		json_object_set_new(object, "hasChart",
				    json_boolean(adds_up_time && !table->thread));
		json_array_append_new(list, object);
	}
	json_set_number(root, "tablesLeftOut", tables.count - json_array_size(list));
}

static void set_mood(json_t *object, const struct row *row)
{
	uint64_t verdict = row->cells[DIFF_VERDICT];
	uint64_t before = row->cells[DIFF_BASE_TOTAL];
	uint64_t after = row->cells[DIFF_TOTAL];

	if (object && before != after && verdict != VERDICT_NOISE && verdict != VERDICT_ONE_CALL)
		json_set_text(object, "mood", after > before ? "worse" : "better");
}

json_t *page_diff(const struct page *page)
{
	const struct report_request *request = page->request;

	if (!request->base)
		return NULL;

	struct diff diff = diff_make(request->base, snapshot_of(request->job));
	json_t *list = json_array();

	for (size_t i = 0; i < diff.tables.count && i < page_limit(page, MAX_TABLES); i++) {
		const struct table *table = &diff.tables.items[i];
		json_t *object = table_to_json(page, table, diff.tables.count);
		json_t *rows = json_object_get(object, "rows");

		for (size_t at = 0; at < json_array_size(rows); at++)
			set_mood(json_array_get(rows, at), &table->rows.items[at]);
		set_mood(json_object_get(object, "total"), &table->total);
		json_array_append_new(list, object);
	}
	return json_pack("{so so so}", "base", page_name(page, request->base->name), "notes",
			 page_notes(page, &diff.notes), "tables", list);
}
