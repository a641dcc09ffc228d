/* The kinds of table that a job merges over its ranks. */
#pragma once

#include "xprof/model/tables/table.h"

/* A row of calls, commands, traffic, ranges or marks. Summaries store the cells in this order, so
 * new ones go last. */
enum {
	CELL_CALLS,
	CELL_FAILED,
	CELL_TOTAL, /* like the least and the greatest, over the calls that did not fail */
	CELL_MIN,
	CELL_MAX,
	CELL_BY_DIRECTION, /* the total, split */
	CELL_DEVICE_NS = CELL_BY_DIRECTION + DIRECTION_COUNT,
	CELL_RANKS, /* that have the row; the next three are about their totals */
	CELL_RANK_MIN,
	CELL_RANK_MAX,
	CELL_MAX_RANK,
	CELL_PROCESS_DEVICE_NS, /* of a range that is started: with other threads' work */
	CELL_IS_STARTED,
	CELL_KIND, /* of commands, plus one; 0 if the run lacks that and their time in the queue */
	CELL_QUEUED,
	CELL_TIMED_BYTES, /* of traffic: the part whose commands were timed, and their time */
	CELL_TIMED_NS,
	MEASURE_CELLS
};

/* A job's devices of one name. Each process counts its own. The second cell is not used. */
enum { MODEL_COUNT, MODEL_BUSY_NS = 2, MODEL_MIN, MODEL_MAX, MODEL_IS_UPPER_BOUND, MODEL_CELLS };

extern const struct table_kind device_models_kind;

/* A section's kind has that section's number. NULL for a number that no kind has. */
const struct table_kind *kind_numbered(uint64_t number);

/* Whether its rows have the cells from CELL_CALLS on. */
static inline bool kind_is_of_measures(const struct table_kind *kind)
{
	return kind->number < SECTION_COUNT && kind == kind_numbered(kind->number);
}
