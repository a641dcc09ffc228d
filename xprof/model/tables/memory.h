/* Device memory: a row for each device, and a total whose peak is not the sum of theirs. */
#pragma once

#include "xprof/model/tables/table.h"

/* Summaries store the cells in this order. */
enum {
	MEMORY_ALLOCATIONS,
	MEMORY_PEAK, /* in a job, the sum of its ranks' */
	MEMORY_NOT_FREED,
	MEMORY_NOT_FREED_COUNT,
	MEMORY_RANK_PEAK, /* the greatest of one rank, and that rank */
	MEMORY_PEAK_RANK,
	/* Only a single run's rows have these. */
	MEMORY_PROCESS,
	MEMORY_HANDLE,
	MEMORY_SUBDEVICE_HANDLE,
	MEMORY_CELLS
};

extern const struct table_kind memory_kind;

/* It has no rows if nothing was allocated, or if the run is older than these counters. */
struct table memory_table(const struct run *run, backend_list shown);
/* The same for a job to merge: the devices of one model are one row. */
struct table memory_table_of_rank(const struct run *run, backend_list shown);
