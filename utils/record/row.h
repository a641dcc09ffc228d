/* Updates of a row. */
#pragma once

#include <stddef.h>

#include "utils/base/compiler.h"
#include "utils/format/buckets.h"
#include "utils/format/counters.h"

/* The count comes last, so that a process killed here never shows a count without its value. */
static ALWAYS_INLINE void row_add(struct counter_row *row, uint64_t value)
{
	row->total += value;
	if (unlikely(value < row->min))
		row->min = value;
	if (unlikely(value > row->max))
		row->max = value;
	__atomic_store_n(&row->measured, row->measured + 1, __ATOMIC_RELEASE);
}

/* The rest is for rows of times, which have a distribution. */

/* As counter_file_append(). */
struct counter_row *row_append_for_times(enum record_kind kind, const struct counter_row *row,
					 const void *tail, size_t tail_size);

static ALWAYS_INLINE struct distribution_record *row_distribution(struct counter_row *row)
{
	return (struct distribution_record *)row - 1;
}

/* Every call that is short enough for a few more nanoseconds to matter takes fewer ticks than this.
 */
#define SHORT_TICKS 880
/* The bucket of each such time, since looking it up is quicker. It is filled when first needed. */
extern uint8_t row_short_buckets[SHORT_TICKS] SHARED(row_short_buckets);

/* `start_ticks` tells which time is the row's first. It keeps errno. */
void row_add_any_time(struct counter_row *row, uint64_t time, uint64_t start_ticks)
	SHARED(row_add_any_time);

/*
 * For calls and ranges. A short time between the row's least and greatest is added inline. It is
 * not the first, since one that starts earlier and ends later than all others is the greatest.
 * A difference that is negative, since another core's counter may be behind, counts as 0.
 */
static ALWAYS_INLINE void row_add_time(struct counter_row *row, uint64_t ticks,
				       uint64_t start_ticks)
{
	struct distribution_record *distribution = row_distribution(row);

	if (likely(ticks - distribution->usual_least < distribution->usual_width)) {
		uint32_t *bucket = &distribution->short_counts[row_short_buckets[ticks]];
		uint32_t count = *bucket + 1;
		uint64_t squares;

		if (likely(count) && likely(!__builtin_add_overflow(distribution->squares[0],
								    ticks * ticks, &squares))) {
			*bucket = count;
			distribution->squares[0] = squares;
			row->total += ticks;
			__atomic_store_n(&row->measured, row->measured + 1, __ATOMIC_RELEASE);
			return;
		}
	}
	row_add_any_time(row, (int64_t)ticks < 0 ? 0 : ticks, start_ticks);
}
