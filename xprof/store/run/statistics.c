#include "xprof/store/run/statistics.h"

#include "xprof/store/run/clocks.h"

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
