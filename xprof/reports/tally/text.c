/* What the text has around its tables: the metadata, the notes and the last line. */
#include <string.h>

#include "utils/format/control.h"
#include "xprof/base/display.h"
#include "xprof/base/escape.h"
#include "xprof/model/tables/kinds.h"
#include "xprof/model/tables/selection.h"
#include "xprof/render/text.h"
#include "xprof/reports/tally/report.h"

#define MAX_DEVICES_SHOWN 8

static void print_item(FILE *stream, const char *label, const char *value)
{
	fprintf(stream, "%-15s%s\n", label, escape_controls(value, ""));
}

static void print_metadata(const struct job_data *job, FILE *stream)
{
	const struct run *run = job->whole;
	const struct description *description = &run->description;

	fputs("Metadata\n\n", stream);
	print_item(stream, "Run:", run->directory);
	if (!job->is_single)
		print_item(stream, "Job:",
			   format_text("%s, %s", job->stored.launcher,
				       job->stored.size
					       ? display_count(job->stored.size, "rank", "ranks")
					       : "size unknown"));
	if (run->described) {
		fprintf(stream, "%-14s", "Command:");
		FOR_EACH (word, description->command)
			fprintf(stream, " %s", escape_controls(*word, ""));
		fputc('\n', stream);
		print_item(stream, "Host:", description->hostname);
		print_item(stream, "Started:", description->started);
		print_item(stream, "Recorded by:",
			   format_text("iprof %s, format %u", description->version,
				       description->format));
		print_item(stream, "Backends:", backends_names(description->backends));
		print_item(stream, "Tracing mode:", mode_names[description->mode]);
		if (description->scope)
			print_item(stream, "Scope:", description->scope);
		print_item(stream, "Trace:", transport_names[description->transport]);
		print_item(stream, "Device timing:", description->device_timing ? "on" : "off");
		print_item(stream, "Host clock:",
			   description->counts_cycles ? "cycle counter" : "CLOCK_MONOTONIC");
	}
	if (description->ended)
		print_item(stream, "Exit status:", format_text("%d", description->exit_status));
	fputc('\n', stream);
}

/* Devices of one model have one name, so each gets as much more as tells it from the others. */
static const char *device_label(const struct run *run, const struct device *device)
{
	bool has_namesake_in_process = false;
	bool has_namesake_elsewhere = false;

	FOR_EACH (other, run->devices) {
		if (*other != device && !strcmp((*other)->name, device->name)) {
			has_namesake_in_process |= (*other)->process->pid == device->process->pid;
			has_namesake_elsewhere |= (*other)->process->pid != device->process->pid;
		}
	}
	return format_text(
		"%s%s%s", display_name(device->name, -1),
		has_namesake_in_process
			? format_text(" %#llx", (unsigned long long)device->subdevice_handle)
			: "",
		has_namesake_elsewhere ? format_text(" in process %u", device->process->pid) : "");
}

/* Work that was submitted while recording was on may run after that, and has no share then. */
static const char *busy_text(const struct run *run, double busy_ns, bool as_share)
{
	bool outlasts = run->recorded_ns < run->wall_ns && busy_ns > (double)run->recorded_ns;

	return as_share && !outlasts ? display_share(busy_ns, (double)run->recorded_ns)
				     : display_time(busy_ns);
}

static void end_last_line(const struct run *run, FILE *stream)
{
	if (run->recorded_ns < run->wall_ns)
		fprintf(stream, " | Recorded time: %s", display_time((double)run->recorded_ns));
	if (run->hashing_ns)
		fprintf(stream, " | Hashing: %s", display_time((double)run->hashing_ns));
	fputc('\n', stream);
}

static void print_last_line(const struct run *run, FILE *stream)
{
	bool ended = run->description.ended;

	fprintf(stream, "Wall time: %s%s", ended ? "" : "at least ",
		display_time((double)run->wall_ns));
	for (size_t i = 0; i < run->devices.count && i < MAX_DEVICES_SHOWN; i++) {
		const struct device *device = run->devices.items[i];
		double busy = (double)device->busy_ns;

		fprintf(stream, " | %s: %s%s busy", device_label(run, device),
			device->busy_is_upper_bound ? "at most " : "", busy_text(run, busy, ended));
	}
	if (run->devices.count > MAX_DEVICES_SHOWN)
		fprintf(stream, " | %zu more in --json", run->devices.count - MAX_DEVICES_SHOWN);
	end_last_line(run, stream);
}

static void print_last_line_of_job(const struct job_data *job, FILE *stream)
{
	const struct run *run = job->whole;
	struct table models = merge_table_of(&job->merge, &device_models_kind);

	fprintf(stream, "Wall time: %s%s | %s on %s", run->description.ended ? "" : "at least ",
		display_time((double)run->wall_ns),
		display_count(job->merge.ranks.count, "rank", "ranks"),
		display_count(job->merge.hosts, "host", "hosts"));
	for (size_t i = 0; i < models.rows.count && i < MAX_DEVICES_SHOWN; i++) {
		const struct row *model = &models.rows.items[i];
		const uint64_t *cells = model->cells;

		fprintf(stream, " | %s: %s%s busy for the mean process (%s to %s)",
			display_name(model->name, -1),
			cells[MODEL_IS_UPPER_BOUND] ? "at most " : "",
			busy_text(run, (double)cells[MODEL_BUSY_NS] / (double)cells[MODEL_COUNT],
				  true),
			busy_text(run, (double)cells[MODEL_MIN], true),
			busy_text(run, (double)cells[MODEL_MAX], true));
	}
	if (models.rows.count > MAX_DEVICES_SHOWN)
		fprintf(stream, " | %zu more in --json", models.rows.count - MAX_DEVICES_SHOWN);
	end_last_line(run, stream);
}

void tally_print_text(const struct report_request *request, table_list tables)
{
	const struct job_data *job = request->job;
	FILE *stream = request->output.stream;

	if (request->view->metadata)
		print_metadata(job, stream);
	FOR_EACH (table, tables) {
		struct table selected = table_selected(table, request->view);

		text_print_table(&selected, request->view->max_name_size, stream);
	}
	tally_print_overview(job, stream);
	FOR_EACH (each, job->notes.all)
		fprintf(stream, "%s\n", escape_controls(note_line(each), ""));
	if (job->is_single)
		print_last_line(job->whole, stream);
	else
		print_last_line_of_job(job, stream);
}
