#include "xprof/model/explain/periods.h"

/* How far the recorded time may be from that of --delay and --duration alone. */
#define SAME_TIME_NS 100000

static uint64_t ticks_at(const struct run_clock *clock, uint64_t monotonic_ns)
{
	if (monotonic_ns >= clock->start.ns)
		return run_clock_ticks(clock, monotonic_ns - clock->start.ns);
	return clock->start.ticks -
	       MIN(ns_to_ticks(clock->start.ns - monotonic_ns, clock->ns_per_tick),
		   clock->start.ticks);
}

void periods_begin(struct periods *periods, const struct trace *trace)
{
	const struct run *run = trace->run;
	const struct run_clock *clock = &trace->clock;
	uint64_t launch_ns = run->seen_ns - MIN(run->wall_ns, run->seen_ns);
	uint64_t start_ns = MAX(launch_ns, run->schedule.opens_ns);
	uint64_t end_ns = MAX(start_ns, MIN(run->seen_ns, run->schedule.closes_ns ?: UINT64_MAX));

	*periods = (struct periods){
		.launch = ticks_at(clock, launch_ns),
		.start = ticks_at(clock, start_ns),
		.end = ticks_at(clock, end_ns),
		.follows_toggle = run->recorded_ns + SAME_TIME_NS < end_ns - start_ns,
	};
}

static struct period *latest(const struct periods *periods)
{
	return periods->all.count ? &periods->all.items[periods->all.count - 1] : NULL;
}

void periods_add_region(struct periods *periods, const struct span *region)
{
	struct period *last = latest(periods);

	if (!periods->follows_toggle)
		return;
	periods->has_regions = true;
	if (region->state == SPAN_OPENING && !periods->open_regions++) {
		struct period next = { region->start, UINT64_MAX, 0 };

		if (last) {
			next.start = MAX(next.start, last->end);
			next.before = last->before + last->end - last->start;
		}
		VECTOR_APPEND(periods->all, next);
	} else if (region->state == SPAN_WHOLE && periods->open_regions &&
		   !--periods->open_regions) {
		last->end = MAX(last->start, region->end);
	}
}

void periods_cover(struct periods *periods, uint64_t time)
{
	if (!periods->all.count)
		VECTOR_APPEND(periods->all, (struct period){ periods->start, periods->start, 0 });
	periods->all.items[0].end = MAX(periods->all.items[0].end, time);
}

uint64_t periods_before(const struct periods *periods, uint64_t time)
{
	size_t count = COUNT_WHILE(periods->all, period, period->start <= time);

	if (!count)
		return 0;

	const struct period *period = &periods->all.items[count - 1];

	return period->before + MIN(time, period->end) - period->start;
}
