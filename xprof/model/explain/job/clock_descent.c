#include "xprof/model/explain/job/clock_descent.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "xprof/base/memory.h"

/* Each message is pushed toward this latency, so that all get above the least after few steps. */
#define WANTED_LATENCY_NS 500.0
#define LEAST_LATENCY_NS 2.0
/* Clocks that fit no straight lines never come to rest. */
#define MOST_STEPS 200000
#define MOST_BOUNDS_READ 100000000

/* A correction by its values at the start and the end, which unlike a drift are of one scale. */
struct line {
	double at[2];
};

static double value_of(struct line line, double share)
{
	return line.at[0] + (line.at[1] - line.at[0]) * share;
}

static void push(struct line *pushes, double share, double amount)
{
	pushes->at[0] += amount * (1 - share);
	pushes->at[1] += amount * share;
}

/* The downhill slope of the squared breaches. Returns whether any message is early. */
static bool find_pushes(struct line *pushes, const struct line *lines,
			const struct clock_bound *bounds, size_t count, double end)
{
	bool is_any_early = false;

	for (const struct clock_bound *bound = bounds; bound < bounds + count; bound++) {
		double sent = bound->sent / end;
		double received = bound->received / end;
		double latency = bound->received + value_of(lines[bound->to], received) -
				 bound->sent - value_of(lines[bound->from], sent);

		if (latency >= WANTED_LATENCY_NS)
			continue;
		is_any_early |= latency < LEAST_LATENCY_NS;
		push(&pushes[bound->to], received, WANTED_LATENCY_NS - latency);
		push(&pushes[bound->from], sent, latency - WANTED_LATENCY_NS);
	}
	return is_any_early;
}

/* Nesterov's descent, which drops its momentum whenever that has carried it uphill. */
void clocks_descend(struct correction *corrections, uint32_t clocks,
		    const struct clock_bound *bounds, size_t count, double end)
{
	struct line *lines = allocate(clocks * sizeof(*lines));
	struct line *without_momentum = allocate(clocks * sizeof(*lines));
	struct line *pushes = allocate(clocks * sizeof(*pushes));
	double *weights = allocate(clocks * sizeof(*weights));
	size_t most_steps = MIN(MOST_STEPS, MOST_BOUNDS_READ / (count + clocks));
	size_t step = 0;

	for (size_t i = 0; i < count; i++) {
		weights[bounds[i].from] += 2;
		weights[bounds[i].to] += 2;
	}
	for (uint32_t i = 0; i < clocks; i++)
		without_momentum[i] = lines[i] =
			(struct line){ { corrections[i].offset,
					 corrections[i].offset + corrections[i].drift * end } };
	for (double run = 0; step < most_steps && find_pushes(pushes, lines, bounds, count, end);
	     step++) {
		double downhill = 0;

		for (uint32_t i = 1; i < clocks; i++)
			for (int side = 0; weights[i] && side < 2; side++) {
				double next = lines[i].at[side] + pushes[i].at[side] / weights[i];
				double change = next - without_momentum[i].at[side];

				downhill += pushes[i].at[side] * change;
				without_momentum[i].at[side] = next;
				lines[i].at[side] = next + change * run / (run + 3);
			}
		run = downhill < 0 ? 0 : run + 1;
		memset(pushes, 0, clocks * sizeof(*pushes));
	}
	for (uint32_t i = 1; step && i < clocks; i++) {
		struct correction *correction = &corrections[i];
		const double *at = lines[i].at;

		correction->uncertainty +=
			MAX(fabs(at[0] - correction->offset),
			    fabs(at[1] - correction->offset - correction->drift * end));
		correction->offset = at[0];
		correction->drift = (at[1] - at[0]) / end;
	}
}
