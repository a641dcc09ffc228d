/* The counters of device memory: of each device, of the process, and of each stack that allocates.
 * All of it needs the tracer's lock. */
#pragma once

#include "utils/device/devices.h"
#include "utils/device/ended_call.h"
#include "utils/format/counters.h"

struct memory_row {
	const struct backend *backend;
	const struct device *device;
	uint64_t held;
	struct memory_record *record; /* NULL until it has a peak */
};

/* NULL when out of memory. */
struct memory_row *memory_row_of(const struct backend *backend, const struct device *device);
/* NULL, with the loss counted, if there is no room. */
struct memory_record *memory_row_of_caller(const struct ended_call *call, uint32_t stack);

/* These change the process's counters too. `caller` may be NULL. */
void memory_row_hold(struct memory_row *row, int64_t change);
void memory_row_note_peak(struct memory_row *row);
void memory_row_count_allocation(struct memory_row *row, struct memory_record *caller,
				 uint64_t bytes);
void memory_row_count_free(struct memory_row *row, struct memory_record *caller, uint64_t bytes);
