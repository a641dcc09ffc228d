#include "xprof/store/run/run.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "utils/format/control.h"
#include "utils/format/demangle.h"
#include "xprof/base/escape.h"
#include "xprof/base/files.h"
#include "xprof/base/paths.h"
#include "xprof/store/run/reading.h"
#include "xprof/store/run/type_names.h"

void run_note_damage(struct run *run, const char *file, const char *problem)
{
	USE_ARENA(run->arena);
	const char *text = format_text("%s could not be read whole: %s", file, problem);

	/* A file may be read more than once. */
	for (size_t i = 0; i < run->damage.count && i < 1000; i++)
		if (!strcmp(run->damage.items[i], text))
			return;
	ARRAY_APPEND(run->damage, text);
}

bool names_stay_mangled;

bool run_is_in(const char *directory)
{
	return !access(format_text("%s/" RUN_DESCRIPTION_FILE, directory), F_OK) ||
	       !access(format_text("%s/" RUN_CONTROL_FILE, directory), F_OK);
}

static const char *cannot_read(const char *directory)
{
	return format_text("cannot read '%s': %s", directory, strerror(errno));
}

struct run *run_create(const char *directory, const char **problem)
{
	const char *absolute = path_absolute(directory);

	*problem = absolute ? NULL : cannot_read(directory);
	if (!absolute)
		return NULL;

	struct arena *arena = arena_create();
	USE_ARENA(arena);
	struct run *run = allocate(sizeof(*run));

	*run = (struct run){ .arena = arena,
			     .directory = keep_text(absolute),
			     .description = { .hostname = "", .backends = backends_built() } };
	return run;
}

struct run *run_open(const char *directory, const char **problem)
{
	struct run *run = run_create(directory, problem);

	if (!run)
		return NULL;
	if (!run_is_in(directory)) {
		*problem =
			errno != ENOENT && errno != ENOTDIR
				? cannot_read(directory)
				: format_text("'%s' is not a run: it has no " RUN_DESCRIPTION_FILE,
					      directory);
		run_free(run);
		return NULL;
	}

	USE_ARENA(run->arena);
	const char *damage = description_read(&run->description, directory);

	if (damage)
		run_note_damage(run, RUN_DESCRIPTION_FILE, damage);
	run->described = !damage;
	return run;
}

void run_free(struct run *run)
{
	arena_free(run->arena);
}

static bool is_whole(const struct control *control, size_t size)
{
	if (control->version == 1)
		return size == CONTROL_LEAST_SIZE || size >= CONTROL_FORMAT_1_SIZE;
	return size >= CONTROL_FORMAT_2_SIZE;
}

void run_read_control(struct run *run)
{
	USE_ARENA(run->arena);
	struct control control = { 0 };
	struct file_content file;

	run->wall_ns = run->description.wall_ns;

	if (!file_read(format_text("%s/" RUN_CONTROL_FILE, run->directory), &file)) {
		run_note_damage(run, RUN_CONTROL_FILE, strerror(errno));
		return;
	}
	memcpy(&control, file.bytes, file.size < sizeof(control) ? file.size : sizeof(control));
	free(file.bytes);
	if (memcmp(control.magic, CONTROL_MAGIC, sizeof(control.magic)) != 0 ||
	    !format_is_readable(control.version) || !is_whole(&control, file.size)) {
		run_note_damage(run, RUN_CONTROL_FILE, "it is damaged, or of another format");
		return;
	}
	run->has_control = true;
	run->lost_records = control.lost_records;
	for (size_t i = 0; i < MAX_LOSS_KINDS; i++)
		if (control.losses[i].count)
			ARRAY_APPEND(run->losses, control.losses[i]);
	run->start_ns = control.start.ns;
	run->schedule = control.schedule;
	run->last_control = control.remote_state / REMOTE_COUNT_UNIT;
	run->seen_ns = control.seen_ns;
	run->toggle_starts = control.toggle_starts;
	run->toggle_stops = control.toggle_stops;
	run->stray_range_ends = control.stray_range_ends;
	run->hashes_transfers = control.hashes_transfers;
	run->hashing_ns = control.hashing_ns & INT64_MAX;
	run->scope = control.scope;
	memset(run->scope.globs + sizeof(run->scope.globs) - 2, 0, 2);
	run->counter_files = control.counter_files;
	run->packets = control.packets;
	run->dropped_packets = control.dropped_packets;
	run->started_backends = control.started_backends;
}

/* "<pid>-<time>", and nothing that an editor or a copy has added. */
static int is_named_like_counters(const struct dirent *entry)
{
	return name_is_two_numbers(entry->d_name, '-');
}

static void read_counter_files(struct run *run, const char *place)
{
	struct dirent **entries;
	int count = scandir(format_text("%s/" RUN_COUNTERS_DIRECTORY, place), &entries,
			    is_named_like_counters, versionsort);
	ARRAY(struct counter_file) others = { 0 };
	uint64_t own = 0;

	/* Some tools do not copy an empty directory. */
	if (count < 0 && (errno != ENOENT || run->counter_files))
		run_note_damage(run, RUN_COUNTERS_DIRECTORY, strerror(errno));
	if (count < 0)
		return;
	for (int i = 0; i < count; i++) {
		struct counter_file file = counter_file_read(run, place, entries[i]->d_name);

		own += file.is_of_run;
		if (!file.is_of_run)
			ARRAY_APPEND(others, file);
		else if (file.problem)
			run_note_damage(run, file.path, file.problem);
		free(entries[i]);
	}
	free(entries);
	/* With all of the run's files read, any other is a stray one and not a damaged one. */
	if (own >= run->counter_files && run->has_control)
		return;
	FOR_EACH (file, others)
		run_note_damage(run, file->path, file->problem);
	if ((uint64_t)count < run->counter_files)
		run_note_damage(run, RUN_COUNTERS_DIRECTORY,
				format_text("it has %d of the run's %llu files", count,
					    (unsigned long long)run->counter_files));
}

/* While a run is under way on this host, its scratch is some seconds ahead of the copy. */
static const char *freshest_place(const struct run *run)
{
	const struct description *description = &run->description;

	return description->scratch && !description->ended &&
			       !strcmp(description->hostname, host_name()) &&
			       run_is_in(description->scratch)
		       ? description->scratch
		       : run->directory;
}

/* A run that has not ended may not have made the file yet. */
static void read_sensors(struct run *run)
{
	const struct description *description = &run->description;
	const char *problem = description->sensor_interval_ns || !run->described
				      ? sensors_read(&run->sensors, freshest_place(run))
				      : NULL;

	if (problem && description->ended)
		run_note_damage(run, RUN_SENSORS_FILE, problem);
}

void run_read_counters(struct run *run)
{
	USE_ARENA(run->arena);

	read_counter_files(run, freshest_place(run));
	read_sensors(run);
	run_find_times(run);
}

void run_clear_measures(struct run *run)
{
	size_t kept = 0;

	FOR_EACH (caller, run->callers)
		if (caller->section == SECTION_TRAFFIC)
			run->callers.items[kept++] = *caller;
	run->callers.count = kept;
	run->processes.count = run->threads.count = run->devices.count = run->measures.count = 0;
}

const char *name_for_report(const char *stored)
{
	char *demangled = names_stay_mangled ? NULL : thapi_demangle(stored);
	const char *range = names_stay_mangled ? NULL : type_names_demangled(stored);
	const char *copy = keep_text(demangled ?: range ?: stored);

	free(demangled);
	return escape_invalid(copy);
}

struct thread_title {
	const char *name;
	bool is_label;
};

const char *run_thread_name(const struct run *run, uint32_t pid, uint32_t tid)
{
	const struct thread_title *title =
		index_find(&run->thread_names, INDEX_KEY(NULL, pid, tid));

	return title ? title->name : NULL;
}

void run_name_thread(struct run *run, uint32_t pid, uint32_t tid, const char *name, bool is_label)
{
	run->thread_names.value_size = sizeof(struct thread_title);

	struct thread_title *title = index_get(&run->thread_names, INDEX_KEY(NULL, pid, tid));

	if (is_label || !title->is_label)
		*title = (struct thread_title){ name, is_label };
}

void measure_end_at_exit(struct measure *range, uint64_t start_ticks)
{
	const struct process *process = range->thread->process;

	if (!range->ends_at_exit || range->unended != 1 || !process->exited)
		return;
	/* A start of 0 was not stored yet when the process ended. */
	uint64_t ticks = start_ticks && process->exit.ticks > start_ticks
				 ? process->exit.ticks - start_ticks
				 : 0;

	measure_add_time(range, ticks, start_ticks);
	range->unended = 0;
}

void measure_to_ns(struct measure *measure, double ns_per_tick)
{
	bool is_in_ticks = measure->section == SECTION_HOST || measure->section == SECTION_RANGES;

	distribution_to_ns(&measure->distribution, measure->statistics.total,
			   is_in_ticks ? ns_per_tick : 1);
	if (is_in_ticks)
		statistics_from_ticks(&measure->statistics, ns_per_tick);
	measure->nested = ticks_to_ns(measure->nested, ns_per_tick);
	measure->queued = ticks_to_ns(measure->queued, ns_per_tick);
}
