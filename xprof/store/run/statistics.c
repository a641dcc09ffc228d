#include "xprof/store/run/statistics.h"

#include "xprof/store/run/clocks.h"

void statistics_from_ticks(struct statistics *statistics, double ns_per_tick)
{
	statistics->total = ticks_to_ns(statistics->total, ns_per_tick);
	statistics->min = ticks_to_ns(statistics->min, ns_per_tick);
	statistics->max = ticks_to_ns(statistics->max, ns_per_tick);
}
