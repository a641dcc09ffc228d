/* The times at which recording was on, in ticks, so that the rest can be left out of every sum. */
#pragma once

#include <sys/param.h>

#include "xprof/base/vector.h"
#include "xprof/model/spans/spans.h"

struct period {
	uint64_t start, end;
	uint64_t before; /* the length of all earlier ones */
};

struct periods {
	uint64_t launch;
	uint64_t start, end; /* of the run, or of its --delay and --duration */
	bool follows_toggle;
	bool has_regions;
	unsigned open_regions;
	VECTOR(struct period) all; /* the owner frees its items */
};

/* Once the run's counters are read. */
void periods_begin(struct periods *periods, const struct trace *trace);
/* Takes the openings and the ends of SPAN_RECORDING. */
void periods_add_region(struct periods *periods, const struct span *region);
/* For a process that was recording from its start, of which the trace has no region. */
void periods_cover(struct periods *periods, uint64_t time);
uint64_t periods_before(const struct periods *periods, uint64_t time);

/* For how long recording was on between the two. */
static inline uint64_t periods_between(const struct periods *periods, uint64_t from, uint64_t to)
{
	from = MAX(from, periods->start);
	to = MIN(to, periods->end);
	if (to <= from)
		return 0;
	return periods->follows_toggle ? periods_before(periods, to) - periods_before(periods, from)
				       : to - from;
}
