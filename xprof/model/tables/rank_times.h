/* Where each rank of a job spent its time: communicating, waiting for a device, or elsewhere. */
#pragma once

#include "xprof/model/tables/table.h"

enum rank_part { RANK_COMMUNICATING, RANK_WAITING, RANK_ELSEWHERE, RANK_PARTS };
/* The cells of a rank's row are its parts, and then these. */
enum { RANK_COUNT = RANK_PARTS, RANK_NUMBER, RANK_CELLS };

/* It has a row for each rank, which a job merges and summaries store. */
extern const struct table_kind rank_times_kind;

/* With the one row of this rank. Its `backends` are those through which it communicated. */
struct table rank_times_of(const struct run *run, backend_list shown);
const char *rank_part_title(const struct table *all, enum rank_part part);
/* From all ranks' rows: the least, the median and the most of each part, with their ranks.
 * It has no rows if no rank communicated. */
struct table rank_times_spread(const struct table *all);
