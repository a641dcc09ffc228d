#include "xprof/store/run/statistics.h"

uint64_t ticks_to_ns(uint64_t ticks, double ns_per_tick)
{
	double ns = (double)ticks * ns_per_tick + 0.5;

	return ns < (double)INT64_MAX ? (uint64_t)ns : INT64_MAX;
}

void statistics_merge(struct statistics *sum, const struct statistics *added)
{
	if (added->calls > added->errors) {
		if (sum->calls == sum->errors || added->min < sum->min)
			sum->min = added->min;
		if (added->max > sum->max)
			sum->max = added->max;
	}
	sum->calls += added->calls;
	sum->errors += added->errors;
	sum->total += added->total;
}

void statistics_from_ticks(struct statistics *statistics, double ns_per_tick)
{
	statistics->total = ticks_to_ns(statistics->total, ns_per_tick);
	statistics->min = ticks_to_ns(statistics->min, ns_per_tick);
	statistics->max = ticks_to_ns(statistics->max, ns_per_tick);
}
