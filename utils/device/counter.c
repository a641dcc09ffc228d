#include "utils/device/counter.h"

#include "utils/record/session.h"

/* A timeline must follow the drift closely. A tally needs it only for times in the queue. */
#define TALLY_SAMPLE_LIFE_NS 1e9
#define TRACE_SAMPLE_LIFE_NS 50e6
/* Two samples that are closer say more of their own errors than of the drift. */
#define SHORTEST_BASE_NS 10e6

/* Where the first sample is put, so that no time is negative. */
#define ORIGIN_NS (1ull << 50)

static uint64_t mask_of(unsigned bits)
{
	return bits && bits < 64 ? (1ull << bits) - 1 : UINT64_MAX;
}

static uint64_t predict(const struct device_counter *counter, uint64_t host_ticks)
{
	double since = (double)(int64_t)(host_ticks - counter->sample.host_ticks);

	return counter->sample.ticks + (uint64_t)(int64_t)(since * counter->ticks_per_host_tick);
}

/* The first value from `earliest` on that has these low bits. */
static uint64_t unwrap(uint64_t low_bits, uint64_t mask, uint64_t earliest)
{
	return earliest + ((low_bits - earliest) & mask);
}

static uint64_t nanoseconds(const struct device_counter *counter, int64_t ticks)
{
	double ns = (double)ticks * counter->ns_per_tick;

	return (uint64_t)(int64_t)(ns + (ns < 0 ? -0.5 : 0.5));
}

bool counter_needs_sample(const struct device_counter *counter, uint64_t submit_ticks)
{
	uint64_t needed_at = session_reports ? session_ticks() : submit_ticks;

	return !counter->sample.host_ticks ||
	       (int64_t)(needed_at - counter->sample.host_ticks) > (int64_t)counter->sample_life;
}

/* The drift is known only as well as the time since the sample before allows. */
static double sample_life_ns(double since_previous_ns)
{
	double life_ns = 5 * since_previous_ns;
	double longest = session_reports ? TRACE_SAMPLE_LIFE_NS : TALLY_SAMPLE_LIFE_NS;

	return life_ns < SHORTEST_BASE_NS ? SHORTEST_BASE_NS
	       : life_ns < longest	  ? life_ns
					  : longest;
}

void counter_add_sample(struct device_counter *counter, uint64_t ticks, uint64_t age_ns)
{
	struct clock_pair now = clock_pair_now(session->clock_kind);
	double ns_per_host_tick = clock_ns_per_tick(session->start, now);
	struct counter_sample old = counter->sample;
	struct counter_sample new = { now.ticks - (uint64_t)((double)age_ns / ns_per_host_tick),
				      ticks };
	double base = (double)(int64_t)(new.host_ticks - old.host_ticks);
	double life_ns = sample_life_ns(old.host_ticks ? base * ns_per_host_tick : 0);
	double wrap_ns = (double)mask_of(counter->command_bits) * counter->ns_per_tick;
	uint64_t mask = mask_of(counter->bits);

	if (old.host_ticks)
		new.ticks = unwrap(ticks, mask, predict(counter, new.host_ticks) - mask / 2);
	else
		counter->ticks_per_host_tick = ns_per_host_tick / counter->ns_per_tick;
	if (old.host_ticks && base * ns_per_host_tick > SHORTEST_BASE_NS &&
	    (int64_t)(new.ticks - old.ticks) > 0)
		counter->ticks_per_host_tick = (double)(new.ticks - old.ticks) / base;
	if (!old.host_ticks)
		counter->origin = ticks;
	counter->sample = new;
	counter->sample_life =
		(uint64_t)((life_ns < wrap_ns / 16 ? life_ns : wrap_ns / 16) / ns_per_host_tick);
}

void counter_convert(struct device_counter *counter, struct interval ticks, uint64_t submit_ticks,
		     struct device_times *times)
{
	uint64_t mask = mask_of(counter->command_bits);

	if (!counter->sample.host_ticks)
		counter_add_sample(counter, ticks.start, session_ns_since(submit_ticks));

	/* A command starts after its submission, give or take the error of the prediction. */
	uint64_t start = unwrap(ticks.start, mask, predict(counter, submit_ticks) - mask / 16);
	double since_sample = (double)(int64_t)(start - counter->sample.ticks);
	uint64_t on_host = counter->sample.host_ticks +
			   (uint64_t)(int64_t)(since_sample / counter->ticks_per_host_tick);

	times->work.start = ORIGIN_NS + nanoseconds(counter, (int64_t)(start - counter->origin));
	times->work.end = times->work.start +
			  nanoseconds(counter, (int64_t)((ticks.end - ticks.start) & mask));
	times->start_ticks = (int64_t)(on_host - submit_ticks) > 0 ? on_host : submit_ticks;
}
