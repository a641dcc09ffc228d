/* What the JSON has beside its tables: "run" and "metadata". */
#include "xprof/render/json.h"
#include "utils/format/control.h"
#include "xprof/base/escape.h"
#include "xprof/model/tables/devices.h"
#include "xprof/model/tables/kinds.h"
#include "xprof/render/sensors.h"
#include "xprof/reports/tally/report.h"

/* Of the "run" object. Keys may be added without changing it. */
#define REPORT_VERSION 1

static void add_job(json_t *run, const struct job_data *job)
{
	struct table models = merge_table_of(&job->merge, &device_models_kind);
	json_t *object = json_member(run, "job", json_object);

	json_add_list(object, &models);
	FOR_EACH_RANK (rank, &job->missing)
		json_array_append_new(json_member(run, "missing_ranks", json_array),
				      json_integer(rank));
	json_set_text(object, "launcher", job->stored.launcher);
	if (job->stored.size)
		json_set_number(object, "size", job->stored.size);
	json_set_number(object, "ranks", job->merge.ranks.count);
	json_set_number(object, "hosts", job->merge.hosts);
}

static void add_run(json_t *object, const struct job_data *job)
{
	const struct run *run = job->whole;
	struct table devices = devices_table(run, !job->is_single);

	json_set_number(object, "version", REPORT_VERSION);
	json_object_set_new(object, "complete", json_boolean(job->notes.complete));
	json_set_number(object, "wall_time", run->wall_ns);
	json_set_number(object, "recorded_time", run->recorded_ns);
	if (run->hashes_transfers || run->hashing_ns)
		json_set_number(object, "hashing_time", run->hashing_ns);
	json_set_number(object, "processes", job->tally.processes);
	json_set_number(object, "lost_records",
			run->lost_records + run->description.discarded_events);
	json_set_number(object, "untimed_commands", job->tally.untimed_commands);
	json_member(object, "missing_ranks", json_array);
	json_add_list(object, &devices);
	if (!job->is_single)
		add_job(object, job);
	if (run->toggle_stops || run->toggle_starts) {
		json_t *toggle = json_member(object, "toggle", json_object);

		json_set_number(toggle, "start", run->toggle_starts);
		json_set_number(toggle, "stop", run->toggle_stops);
	}

	json_t *notes = json_member(object, "notes", json_array);
	json_t *codes = json_member(object, "note_codes", json_array);

	FOR_EACH (each, job->notes.all) {
		json_append_text(notes, note_line(each));
		json_append_text(codes, note_code(each));
	}
}

static void add_metadata(json_t *object, const struct run *run)
{
	const struct description *description = &run->description;

	json_set_text(object, "run", run->directory);
	if (!run->described)
		return;
	FOR_EACH (word, description->command)
		json_append_text(json_member(object, "command", json_array), *word);
	json_set_text(object, "hostname", description->hostname);
	json_set_text(object, "started", description->started);
	json_set_text(object, "version", description->version);
	json_set_number(object, "format", description->format);
	json_set_text(object, "backends", backends_names(description->backends));
	json_object_set_new(object, "device_timing", json_boolean(description->device_timing));
	json_set_text(object, "mode", mode_names[description->mode]);
	if (description->scope)
		json_set_text(object, "scope", description->scope);
	json_set_text(object, "transport", transport_names[description->transport]);
	json_set_text(object, "clock", description->counts_cycles ? "cycles" : "monotonic");
	if (description->ended)
		json_set_number(object, "exit_status", (uint64_t)description->exit_status);
}

void tally_print_json(const struct report_request *request, table_list tables)
{
	json_t *root = json_object();

	FOR_EACH (table, tables)
		json_add_table(root, table);
	if (request->job->memory.rows.count) {
		json_add_total(json_member(root, "memory", json_object), &request->job->memory);
		json_add_list(json_member(root, "memory", json_object), &request->job->memory);
	}
	sensors_add_json(root, &request->job->sampled);
	add_run(json_member(root, "run", json_object), request->job);
	if (request->view->metadata)
		add_metadata(json_member(root, "metadata", json_object), request->job->whole);
	json_object_update(root, request->json);
	json_print(root, request->output.stream);
}
