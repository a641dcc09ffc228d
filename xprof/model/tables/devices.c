#include "xprof/model/tables/devices.h"

#include "xprof/model/tables/kinds.h"

enum { RANK, PROCESS, HANDLE, SUBDEVICE_HANDLE, BUSY_NS, IS_UPPER_BOUND, CELLS };

static bool is_in_job(const struct table *table, UNUSED const struct row *row)
{
	return table->ranks;
}

COLUMN(rank, "Rank", NULL, UNIT_COUNT, MERGE_NONE, RANK, .applies = is_in_job);
COLUMN(hostname, "Hostname", NULL, UNIT_TEXT, MERGE_NONE, 0);
COLUMN(process, "Process", NULL, UNIT_COUNT, MERGE_NONE, PROCESS);
COLUMN(handle, "Device pointer", NULL, UNIT_COUNT, MERGE_NONE, HANDLE);
COLUMN(subdevice_handle, "Subdevice pointer", NULL, UNIT_COUNT, MERGE_NONE, SUBDEVICE_HANDLE);
COLUMN(busy, "busy_time", NULL, UNIT_NS, MERGE_NONE, BUSY_NS);
COLUMN(is_upper_bound, "busy_time_is_upper_bound", NULL, UNIT_FLAG, MERGE_NONE, IS_UPPER_BOUND,
       .omits_zero = true);

static const struct table_kind devices_kind = {
	.name = "devices",
	.unit = UNIT_NS,
	.cell_count = CELLS,
	.columns = COLUMNS(&rank, &hostname, &process, &handle, &subdevice_handle, &busy,
			   &is_upper_bound),
};

struct table devices_table(const struct run *run, bool is_job)
{
	struct table table = table_start(&devices_kind);

	table.ranks = is_job;
	FOR_EACH (each, run->devices) {
		const struct device *device = *each;
		struct row *row = table_append(&table, device->name);

		row->texts = &device->process->hostname;
		row->cells[RANK] = device->process->rank;
		row->cells[PROCESS] = device->process->pid;
		row->cells[HANDLE] = device->handle;
		row->cells[SUBDEVICE_HANDLE] = device->subdevice_handle;
		row->cells[BUSY_NS] = device->busy_ns;
		row->cells[IS_UPPER_BOUND] = device->busy_is_upper_bound;
	}
	return table;
}

struct table device_models_table(const struct run *run)
{
	struct table table = table_start(&device_models_kind);

	FOR_EACH (device, run->devices)
		table_add(&table, (*device)->name,
			  (uint64_t[MODEL_CELLS]){
				  [MODEL_COUNT] = 1,
				  [MODEL_BUSY_NS] = (*device)->busy_ns,
				  [MODEL_MIN] = (*device)->busy_ns,
				  [MODEL_MAX] = (*device)->busy_ns,
				  [MODEL_IS_UPPER_BOUND] = (*device)->busy_is_upper_bound,
			  });
	return table;
}
