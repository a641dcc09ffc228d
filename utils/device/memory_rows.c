#include "utils/device/memory_rows.h"

#include <sys/param.h>

#include "utils/base/forks.h"
#include "utils/record/backend.h"
#include "utils/record/counter_file.h"
#include "utils/record/loss.h"
#include "utils/record/names.h"

static struct handle_map devices;
static struct handle_map callers; /* by stack and function */
static struct memory_row process;

struct memory_row *memory_row_of(const struct backend *backend, const struct device *device)
{
	struct memory_row *row = handle_map_get_or_make(&devices, (uintptr_t)device, sizeof(*row));

	if (!row) {
		loss_count(LOSS_MEMORY, 0);
		return NULL;
	}
	row->backend = backend;
	row->device = device;
	return row;
}

static struct memory_record *append(struct memory_record record, const struct backend *backend,
				    struct name *name)
{
	struct memory_record *stored = NULL;

	if (!backend || ((record.backend = name_offset(name_intern_api(backend->name))) &&
			 (record.name = name_offset(name))))
		stored = counter_file_append(RECORD_MEMORY, &record, sizeof(record), NULL, 0);
	if (!stored)
		counter_file_count_loss();
	return stored;
}

struct memory_record *memory_row_of_caller(const struct ended_call *call, uint32_t stack)
{
	uintptr_t key = (uintptr_t)stack << 32 | name_offset(call->function);
	struct memory_record *record = handle_map_get(&callers, key);

	if (!record && (record = append((struct memory_record){ .stack = stack }, call->backend,
					call->function)))
		handle_map_put(&callers, key, record);
	return record;
}

void memory_row_hold(struct memory_row *row, int64_t change)
{
	row->held += (uint64_t)change;
	process.held += (uint64_t)change;
}

void memory_row_note_peak(struct memory_row *row)
{
	if (!process.record)
		process.record = append((struct memory_record){ .since_ns = clock_monotonic_ns() },
					NULL, NULL);
	if (!row->record) {
		struct device_identity device = device_identity(row->device);

		row->record = append(
			(struct memory_record){ .handle = (uintptr_t)device.handle,
						.subdevice_handle = (uintptr_t)device.subdevice },
			row->backend, device.name);
	}
	if (row->record)
		row->record->peak = MAX(row->record->peak, row->held);
	if (process.record)
		process.record->peak = MAX(process.record->peak, process.held);
}

static void add_allocation(struct memory_record *record, uint64_t bytes)
{
	if (!record)
		return;
	record->not_freed += bytes;
	record->not_freed_count++;
	record->allocations++;
}

void memory_row_count_allocation(struct memory_row *row, struct memory_record *caller,
				 uint64_t bytes)
{
	if (caller)
		caller->allocated += bytes;
	add_allocation(caller, bytes);
	add_allocation(row->record, bytes);
}

/* A record that was made late, for want of room, lacks earlier allocations. */
static void add_free(struct memory_record *record, uint64_t bytes)
{
	if (!record || !record->not_freed_count || record->not_freed < bytes)
		return;
	record->not_freed -= bytes;
	record->not_freed_count--;
}

void memory_row_count_free(struct memory_row *row, struct memory_record *caller, uint64_t bytes)
{
	add_free(caller, bytes);
	add_free(row->record, bytes);
}

static void reset_in_child(void)
{
	fork_abandon_map(&devices);
	fork_abandon_map(&callers);
	process = (struct memory_row){ 0 };
}
RESET_AFTER_FORK(reset_in_child);
