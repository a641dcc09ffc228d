/* The top of the page: what ran, its main figures, and the notes. */
#include "xprof/base/buffer.h"
#include "xprof/model/tables/devices.h"
#include "xprof/model/tables/kinds.h"
#include "xprof/model/tables/memory.h"
#include "xprof/render/sensors.h"
#include "xprof/reports/html/page.h"

json_t *page_notes(const struct page *page, const struct notes *notes)
{
	json_t *lines = json_array();
	size_t limit = page_limit(page, 200);

	for (size_t i = 0; i < notes->all.count && i < limit; i++)
		json_array_append_new(lines, page_sentence(page, note_line(&notes->all.items[i])));
	if (notes->all.count > limit)
		json_append_text(lines,
				 format_text("iprof -r has %zu more.", notes->all.count - limit));
	return lines;
}

static const char *command_of(const struct run *run)
{
	struct buffer text = { 0 };

	FOR_EACH (word, run->description.command) {
		buffer_add_text(&text, text.size ? " " : "");
		buffer_add_text(&text, *word);
	}
	buffer_add(&text, "", 1);
	return text.bytes[0] ? text.bytes : run->directory;
}

static json_t *facts_of(const struct page *page, const struct run *run)
{
	const struct description *description = &run->description;
	const char *facts[] = { description->hostname, description->started, description->scope,
				format_text("iprof %s", description->version) };
	json_t *list = json_array();

	for (size_t i = 0; run->described && i < COUNT_OF(facts); i++)
		if (facts[i])
			json_array_append_new(list, page_name(page, facts[i]));
	return list;
}

static json_t *devices_of(const struct page *page, const struct job_data *job)
{
	struct table models = job->is_single ? device_models_table(job->whole)
					     : merge_table_of(&job->merge, &device_models_kind);
	json_t *list = json_array();

	for (size_t i = 0; i < models.rows.count && i < page_limit(page, 200); i++) {
		const struct row *model = &models.rows.items[i];

		json_array_append_new(
			list, json_pack("{so so so sb}", "name", page_name(page, model->name),
					"count", markup_number(model->cells[MODEL_COUNT]), "busy",
					markup_number(model->cells[MODEL_BUSY_NS]), "isUpperBound",
					model->cells[MODEL_IS_UPPER_BOUND] != 0));
	}
	return list;
}

static void add_totals(json_t *object, const struct job_data *job)
{
	static const struct {
		const char *key;
		enum section section;
		unsigned cell;
	} totals[] = {
		{ "calls", SECTION_HOST, CELL_CALLS },
		{ "failedCalls", SECTION_HOST, CELL_FAILED },
		{ "commands", SECTION_DEVICE, CELL_CALLS },
		{ "commandTime", SECTION_DEVICE, CELL_TOTAL },
		{ "toDevice", SECTION_TRAFFIC, CELL_BY_DIRECTION + DIRECTION_H2D },
		{ "toHost", SECTION_TRAFFIC, CELL_BY_DIRECTION + DIRECTION_D2H },
	};

	for (size_t i = 0; i < COUNT_OF(totals); i++) {
		uint64_t sum = 0;

		FOR_EACH (table, job->tally.tables)
			if (table->kind == kind_numbered(totals[i].section))
				sum += table->total.cells[totals[i].cell];
		json_set_number(object, totals[i].key, sum);
	}
	if (job->memory.rows.count)
		json_object_set_new(
			object, "memory",
			json_pack("{so so}", "peak",
				  markup_number(job->memory.total.cells[MEMORY_PEAK]),
				  "allocations",
				  markup_number(job->memory.total.cells[MEMORY_ALLOCATIONS])));
}

json_t *page_run(const struct page *page)
{
	const struct job_data *job = page->request->job;
	const struct run *run = job->whole;
	const struct description *description = &run->description;
	json_t *object = json_pack("{so so so so}", "command", page_name(page, command_of(run)),
				   "facts", facts_of(page, run), "devices", devices_of(page, job),
				   "notes", page_notes(page, &job->notes));

	json_object_set_new(object, "isJob", json_boolean(!job->is_single));
	json_object_set_new(object, "isComplete", json_boolean(job->notes.complete));
	json_object_set_new(object, "hasEnded", json_boolean(description->ended));
	json_object_set_new(object, "hasTrace", json_boolean(job->reading.needs_trace));
	json_object_set_new(object, "hasStacks",
			    json_boolean(description->call_stacks || description->sample_hz));
	json_set_number(object, "exitStatus", (uint64_t)description->exit_status);
	json_set_number(object, "wall", run->wall_ns);
	json_set_number(object, "recorded", run->recorded_ns);
	json_set_number(object, "processes", job->tally.processes);
	json_set_number(object, "ranks", job->merge.ranks.count);
	json_set_number(object, "hosts", job->merge.hosts);
	add_totals(object, job);
	if (job->sampled.energy.rows.count)
		json_object_set_new(
			object, "energy",
			json_pack("{ss so}", "text",
				  display_joules(energy_joules(&job->sampled.energy.total)), "of",
				  page_name(page, energy_coverage(&job->sampled.energy))));
	return object;
}
