/* A summary holds the merged tally of some ranks of one node. */
#pragma once

#include "xprof/model/summary/merge.h"
#include "xprof/store/job/job.h"

/* It has only its name if the ranks' own runs must be read instead.
 * Returns false, with errno, on failure. */
bool summary_write(const struct job *job, const struct rank_set *ranks,
		   const struct merge *merge_or_null, const char *hostname,
		   const struct view *view);

/* Merges those that are whole, and were made for the same backends and the same kind of rows. */
void summaries_read(const struct job *job, struct merge *merge, const struct view *view);
