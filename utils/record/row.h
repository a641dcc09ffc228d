#pragma once

#include "utils/base/compiler.h"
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
