/* What one rank's run adds to a merge. */
#include <string.h>

#include "xprof/base/files.h"
#include "xprof/model/notes/gather.h"
#include "xprof/model/summary/merge.h"
#include "xprof/model/tables/devices.h"
#include "xprof/model/tables/host_time.h"
#include "xprof/model/tables/labelled_memory.h"
#include "xprof/model/tables/memory.h"
#include "xprof/model/tables/rank_times.h"
#include "xprof/model/tables/sensors.h"

static uint64_t hash_of_command(const struct description *description)
{
	uint64_t hash = 0;

	FOR_EACH (word, description->command)
		hash = hash * 31 + content_hash(*word, strlen(*word));
	return hash;
}

static uint64_t hash_of_settings(const struct description *description)
{
	const char *text = format_text("%d %d %s", description->mode, description->device_timing,
				       description->scope ? description->scope : "");

	return content_hash(text, strlen(text));
}

void merge_rank(struct merge *merge, const struct run *run, const struct view *view)
{
	const struct description *description = &run->description;
	struct arena *merge_arena = arena_use(run->arena);
	struct tally tally = tally_build(run, merge->shown, view);
	struct table device_models = device_models_table(run);
	struct table rank_times = rank_times_of(run, merge->shown);
	struct table host_time = host_time_of(run);
	struct table memory = memory_table_of_rank(run, merge->shown);
	struct table labelled_memory = labelled_memory_table(run, merge->shown);
	struct sensor_tables sampled = sensor_tables_of(run, merge->shown);
	struct notes notes = notes_gather(run, &tally);

	if (description->exit_status && !description->signal)
		note(&notes, NOTE_EXIT_STATUS, NUMBER(description->exit_status));
	arena_use(merge_arena);
	rank_set_add(&merge->ranks, description->rank);
	merge_host(merge, description->hostname);
	merge_totals(merge, &(struct job_totals){ .wall_ns = run->wall_ns,
						  .recorded_ns = run->recorded_ns,
						  .hashing_ns = run->hashing_ns,
						  .exit_status = (uint64_t)description->exit_status,
						  .processes = tally.processes,
						  .untimed_commands = tally.untimed_commands,
						  .lost_records = run->lost_records +
								  description->discarded_events,
						  .toggle_starts = run->toggle_starts,
						  .toggle_stops = run->toggle_stops,
						  .command = hash_of_command(description),
						  .settings = hash_of_settings(description),
						  .is_incomplete = !notes.complete });
	merge_table(merge, &device_models);
	merge_table(merge, &rank_times);
	merge_table(merge, &host_time);
	if (memory.rows.count)
		merge_table(merge, &memory);
	if (labelled_memory.rows.count)
		merge_table(merge, &labelled_memory);
	if (sampled.sensors.rows.count) {
		merge_table(merge, &sampled.sensors);
		merge_table(merge, &sampled.energy);
	}
	FOR_EACH (table, tally.tables)
		if (table->thread)
			ARRAY_APPEND(merge->threads_tables, *table);
		else
			merge_table(merge, table);
	merge_notes_of_rank(merge, &notes, description->rank);
}
