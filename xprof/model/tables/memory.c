#include "xprof/model/tables/memory.h"

#include <sys/param.h>

static bool is_of_job(const struct table *table, UNUSED const struct row *row)
{
	return table->ranks;
}

static bool is_one_device(const struct table *table, const struct row *row)
{
	return !table->ranks && row != &table->total;
}

COLUMN(allocations, "allocations", "Allocations", UNIT_COUNT, MERGE_SUM, MEMORY_ALLOCATIONS);
COLUMN(peak, "peak", "Peak", UNIT_BYTES, MERGE_SUM, MEMORY_PEAK);
COLUMN(not_freed, "not_freed", "Never freed", UNIT_BYTES, MERGE_SUM, MEMORY_NOT_FREED);
COLUMN(not_freed_count, "not_freed_allocations", NULL, UNIT_COUNT, MERGE_SUM,
       MEMORY_NOT_FREED_COUNT);
COLUMN(rank_peak, "max", "Rank max", UNIT_BYTES, MERGE_MAX, MEMORY_RANK_PEAK, .json_group = "ranks",
       .applies = is_of_job);
COLUMN(peak_rank, "max_rank", "Max in rank", UNIT_COUNT, MERGE_RANK_OF_MAX, MEMORY_PEAK_RANK,
       .json_group = "ranks", .applies = is_of_job);
COLUMN(process, "Process", NULL, UNIT_COUNT, MERGE_NONE, MEMORY_PROCESS, .applies = is_one_device);
COLUMN(handle, "Device pointer", NULL, UNIT_COUNT, MERGE_NONE, MEMORY_HANDLE,
       .applies = is_one_device);
COLUMN(subdevice_handle, "Subdevice pointer", NULL, UNIT_COUNT, MERGE_NONE, MEMORY_SUBDEVICE_HANDLE,
       .applies = is_one_device);

/* With no title, it is not among the tally's sections. */
const struct table_kind memory_kind = {
	.name = "devices",
	.unit = UNIT_BYTES,
	.cell_count = MEMORY_CELLS,
	.columns = COLUMNS(&allocations, &peak, &not_freed, &not_freed_count, &rank_peak,
			   &peak_rank, &process, &handle, &subdevice_handle),
	.number = 110,
};

/* A process starts or stops to hold its peak. */
struct change {
	uint64_t ns;
	int64_t bytes;
};

static int by_time(const void *left, const void *right)
{
	const struct change *a = left;
	const struct change *b = right;

	return COMPARE(a->ns, b->ns) ?: COMPARE(a->bytes, b->bytes);
}

/* One that did not go through exit is taken to last until the run's end, or until its exec. */
static uint64_t end_of(const struct run *run, const struct memory_use *use)
{
	if (use->process->exited)
		return MAX(use->process->exit.ns, use->since_ns + 1);
	FOR_EACH (later, run->memory)
		if (!later->device_name && later->process->pid == use->process->pid &&
		    later->since_ns > use->since_ns)
			return later->since_ns;
	return UINT64_MAX;
}

/* When each process had its peak is not known, so those that ran at one time are added up. */
static uint64_t peak_of_processes(const struct run *run)
{
	ARRAY(struct change) changes = { 0 };
	uint64_t held = 0;
	uint64_t most = 0;

	FOR_EACH (use, run->memory)
		if (!use->device_name) {
			ARRAY_APPEND(changes, (struct change){ use->since_ns, (int64_t)use->peak });
			ARRAY_APPEND(changes,
				     (struct change){ end_of(run, use), -(int64_t)use->peak });
		}
	ARRAY_SORT(changes, by_time);
	FOR_EACH (change, changes) {
		held += (uint64_t)change->bytes;
		most = MAX(most, held);
	}
	return most;
}

static void limit_peak(struct row *row, uint64_t most, uint32_t rank)
{
	row->cells[MEMORY_RANK_PEAK] = row->cells[MEMORY_PEAK] = MIN(row->cells[MEMORY_PEAK], most);
	row->cells[MEMORY_PEAK_RANK] = rank;
}

struct table memory_table(const struct run *run, backend_list shown)
{
	struct table table = table_start(&memory_kind);

	FOR_EACH (use, run->memory) {
		if (!use->device_name || !backends_find(shown, use->backend))
			continue;

		uint64_t *cells = table_append(&table, use->device_name)->cells;

		cells[MEMORY_ALLOCATIONS] = use->allocations;
		cells[MEMORY_PEAK] = use->peak;
		cells[MEMORY_NOT_FREED] = use->not_freed;
		cells[MEMORY_NOT_FREED_COUNT] = use->not_freed_count;
		cells[MEMORY_PROCESS] = use->process->pid;
		cells[MEMORY_HANDLE] = use->handle;
		cells[MEMORY_SUBDEVICE_HANDLE] = use->subdevice_handle;
		cells_merge(&memory_kind, table.total.cells, cells);
	}
	limit_peak(&table.total, peak_of_processes(run), run->description.rank);
	return table;
}

struct table memory_table_of_rank(const struct run *run, backend_list shown)
{
	struct table devices = memory_table(run, shown);
	struct table models = table_start(&memory_kind);

	FOR_EACH (row, devices.rows)
		table_add(&models, row->name, row->cells);
	FOR_EACH (row, models.rows)
		limit_peak(row, devices.total.cells[MEMORY_PEAK], run->description.rank);
	models.total = devices.total;
	return models;
}
