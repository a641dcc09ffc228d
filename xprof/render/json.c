#include <jansson.h>

#include "utils/format/control.h"
#include "xprof/base/escape.h"
#include "xprof/reports/tally/report.h"

/* Of the "run" object. Keys may be added without changing it. */
#define REPORT_VERSION 1

static void set_number(json_t *object, const char *key, uint64_t value)
{
	json_object_set_new(object, key, json_integer((json_int_t)value));
}

static void set_text(json_t *object, const char *key, const char *value)
{
	json_object_set_new(object, key, json_string(escape_invalid(value)));
}

/* The member, which is made if it is not there. */
static json_t *member(json_t *object, const char *key, json_t *(*make)(void))
{
	if (!json_object_get(object, key))
		json_object_set_new(object, key, make());
	return json_object_get(object, key);
}

static void add_row(json_t *data, const struct table *table, const struct row *row)
{
	json_t *object = member(data, row->name, json_object);

	set_number(object, "call", row->statistics.calls);
	if (table->section == SECTION_MARKS)
		return;
	if (row->statistics.errors)
		set_number(object, "error", row->statistics.errors);
	if (row->errors.count)
		set_number(object, "error_time", errors_time(row->errors));
	FOR_EACH (error, row->errors)
		set_number(member(object, "errors", json_object), escape_invalid(error->name),
			   error->calls);
	set_number(object, "time", row->statistics.total);
	set_number(object, "min", row->statistics.min);
	set_number(object, "max", row->statistics.max);
	if (table->has_device_time)
		set_number(object, "device_time", row->device_ns);
	if (table->has_device_time && row->is_started)
		set_number(object, "process_device_time", row->process_device_ns);
	if (table_has_spread(table)) {
		json_t *ranks = member(object, "ranks", json_object);

		set_number(ranks, "min", row->spread.min);
		set_number(ranks, "mean", row->statistics.total / table->ranks);
		set_number(ranks, "max", row->spread.max);
		set_number(ranks, "max_rank", row->spread.max_rank);
	}
	for (int i = 0; table->section == SECTION_TRAFFIC && i < DIRECTION_COUNT; i++)
		if (row->by_direction[i])
			set_number(member(object, "directions", json_object), direction_names[i],
				   row->by_direction[i]);
}

static void set_process(json_t *object, const struct process *process, bool in_job)
{
	if (in_job)
		set_number(object, "Rank", process->rank);
	set_text(object, "Hostname", process->hostname);
	set_number(object, "Process", process->pid);
}

static void set_device(json_t *object, const struct device *device)
{
	set_number(object, "Device pointer", device->handle);
	set_number(object, "Subdevice pointer", device->subdevice_handle);
}

static void add_table(json_t *root, const struct table *table)
{
	json_t *parent = root;
	const char *key = section_names[table->section];
	json_t *entry = json_object();

	if (section_has_levels(table->section)) {
		parent = member(root, key, json_object);
		key = format_text("%d", table->level);
	}
	if (table->thread) {
		json_array_append_new(member(parent, key, json_array), entry);
		set_process(entry, table->thread->process, table->ranks);
		set_number(entry, "Thread", table->thread->tid);
		if (table->thread_name)
			set_text(entry, "Thread name", table->thread_name);
	} else {
		json_object_set_new(parent, key, entry);
	}
	if (table->device)
		set_device(entry, table->device);

	json_t *data = member(entry, "data", json_object);

	FOR_EACH (row, table->rows)
		add_row(data, table, row);
	add_row(data, table, &table->total);
}

static json_t *frame_to_json(const struct frame *frame)
{
	json_t *object =
		json_pack("{ss ss}", "function", frame->function, "library", frame->library);

	if (frame->file[0]) {
		set_text(object, "file", frame->file);
		set_number(object, "line", frame->line);
	}
	if (frame->is_inlined)
		json_object_set_new(object, "inlined", json_true());
	return object;
}

/* Each frame's object is made once, and is in many stacks. */
static void add_callers(json_t *root, const struct report *report)
{
	json_t **frames = allocate(report->run->stacks->frames.count * sizeof(json_t *));

	FOR_EACH (row, report->callers) {
		json_t *shares = member(member(member(root, "callers", json_object),
					       section_names[row->section], json_object),
					row->name, json_array);

		FOR_EACH (share, row->shares) {
			json_t *stack = json_array();

			FOR_EACH (frame, share->stack->frames) {
				json_t **made = &frames[(*frame)->number];

				if (*made)
					json_array_append(stack, *made);
				else
					json_array_append_new(stack, *made = frame_to_json(*frame));
			}
			json_array_append_new(
				shares, json_pack("{sI sI sb so}", "call", (json_int_t)share->calls,
						  "time", (json_int_t)share->total, "cut",
						  share->stack->is_cut, "stack", stack));
		}
	}
}

static void add_samples(json_t *object, const struct report *report)
{
	const struct hottest *hottest = &report->hottest;
	const struct hot_function total = { "Total", hottest->samples, hottest->samples };

	set_number(object, "hz", report->run->description.sample_hz);
	set_number(object, "lost_samples", report->run->description.samples.lost);
	for (size_t i = 0; i <= hottest->functions.count; i++) {
		const struct hot_function *function =
			i < hottest->functions.count ? &hottest->functions.items[i] : &total;
		json_t *row =
			member(member(object, "data", json_object), function->name, json_object);

		set_number(row, "samples", function->samples);
		set_number(row, "time", function->samples * hottest->period_ns);
		set_number(row, "time_with_callees", function->with_callees * hottest->period_ns);
	}
}

static void add_devices(json_t *list, const struct run *run, bool in_job)
{
	FOR_EACH (each, run->devices) {
		json_t *object = json_object();

		set_text(object, "name", (*each)->name);
		set_process(object, (*each)->process, in_job);
		set_device(object, *each);
		set_number(object, "busy_time", (*each)->busy_ns);
		if ((*each)->busy_is_upper_bound)
			json_object_set_new(object, "busy_time_is_upper_bound", json_true());
		json_array_append_new(list, object);
	}
}

static void add_job(json_t *run, const struct job_facts *job)
{
	json_t *object = member(run, "job", json_object);
	json_t *models = member(object, "device_models", json_array);

	FOR_EACH_RANK (rank, &job->missing)
		json_array_append_new(member(run, "missing_ranks", json_array), json_integer(rank));
	set_text(object, "launcher", job->launcher);
	if (job->size)
		set_number(object, "size", job->size);
	set_number(object, "ranks", job->ranks);
	set_number(object, "hosts", job->hosts);
	FOR_EACH (model, job->device_models) {
		json_t *entry = json_object();

		set_text(entry, "name", model->name);
		set_number(entry, "count", model->busy.calls);
		set_number(entry, "busy_time", model->busy.total);
		set_number(entry, "min", model->busy.min);
		set_number(entry, "max", model->busy.max);
		if (model->busy_is_upper_bound)
			json_object_set_new(entry, "busy_time_is_upper_bound", json_true());
		json_array_append_new(models, entry);
	}
}

static void add_run(json_t *object, const struct report *report)
{
	const struct run *run = report->run;

	set_number(object, "version", REPORT_VERSION);
	json_object_set_new(object, "complete", json_boolean(report->notes.complete));
	set_number(object, "wall_time", run->wall_ns);
	set_number(object, "recorded_time", run->recorded_ns);
	set_number(object, "processes", report->tally.processes);
	set_number(object, "lost_records", run->lost_records + run->description.discarded_events);
	set_number(object, "untimed_commands", report->tally.untimed_commands);
	member(object, "missing_ranks", json_array);
	add_devices(member(object, "devices", json_array), run, report->job);
	if (report->job)
		add_job(object, report->job);
	if (run->toggle_stops || run->toggle_starts) {
		set_number(member(object, "toggle", json_object), "start", run->toggle_starts);
		set_number(member(object, "toggle", json_object), "stop", run->toggle_stops);
	}

	json_t *notes = member(object, "notes", json_array);
	json_t *codes = member(object, "note_codes", json_array);

	FOR_EACH (each, report->notes.all) {
		json_array_append_new(notes, json_string(escape_invalid(each->line)));
		json_array_append_new(codes, json_string(escape_invalid(each->code)));
	}
}

static void add_metadata(json_t *object, const struct run *run)
{
	const struct description *description = &run->description;

	set_text(object, "run", run->directory);
	if (!run->described)
		return;
	FOR_EACH (word, description->command)
		json_array_append_new(member(object, "command", json_array),
				      json_string(escape_invalid(*word)));
	set_text(object, "hostname", description->hostname);
	set_text(object, "started", description->started);
	set_text(object, "version", description->version);
	set_number(object, "format", description->format);
	set_text(object, "backends", backends_names(description->backends));
	json_object_set_new(object, "device_timing", json_boolean(description->device_timing));
	set_text(object, "mode", mode_names[description->mode]);
	if (description->scope)
		set_text(object, "scope", description->scope);
	set_text(object, "transport", transport_names[description->transport]);
	set_text(object, "clock", description->counts_cycles ? "cycles" : "monotonic");
	if (description->ended)
		set_number(object, "exit_status", (uint64_t)description->exit_status);
}

void report_json(const struct report *report, FILE *stream)
{
	json_t *root = json_object();

	FOR_EACH (table, report->tally.tables)
		add_table(root, table);
	add_callers(root, report);
	if (report->run->description.sample_hz)
		add_samples(member(root, "cpu", json_object), report);
	add_run(member(root, "run", json_object), report);
	if (report->view->metadata)
		add_metadata(member(root, "metadata", json_object), report->run);
	json_object_set_new(root, "units", json_pack("{ss ss}", "size", "bytes", "time", "ns"));
	json_dumpf(root, stream, JSON_ENSURE_ASCII);
	fputc('\n', stream);
	json_decref(root);
}
