/* First launches that start late or run long, as when the runtime compiles or loads a kernel then.
 */
#include <sys/param.h>

#include "xprof/base/display.h"
#include "xprof/model/explain/rule.h"

/* A shorter delay is no warm-up. */
#define LEAST_DELAY_NS 1000000
/* A first run is long if it takes so many times the mean of the later ones. */
#define LONG_RUN 3
#define LEAST_LATER_RUNS 2

enum { LATE_NS, LONGER_NS };

extern const struct rule warm_up_rule;

struct warming {
	uint64_t latest_submit; /* of the launch that was counted last */
};

static struct span_consumer begin(UNUSED struct claims *claims, UNUSED const struct trace *trace)
{
	return (struct span_consumer){ .state = allocate(sizeof(struct warming)) };
}

static uint64_t excess_of_first(uint64_t first, uint64_t later_total, uint64_t later_count)
{
	uint64_t usual = later_total / MAX(later_count, 1);

	return later_count >= LEAST_LATER_RUNS && first / LONG_RUN > usual ? first - usual : 0;
}

static uint64_t excess_of_run(const struct path_command *launch)
{
	return excess_of_first(launch->end - launch->start, launch->series->later_total,
			       launch->series->count - 1);
}

static void take_piece(void *state, struct claims *claims, const struct piece *piece)
{
	struct warming *warming = state;
	const struct path_command *launch = piece->command;

	if (!launch || piece->kind == PIECE_RETURN || !is_first_launch(launch))
		return;

	bool runs = piece->kind == PIECE_COMMAND;
	uint64_t excess = runs ? MIN(excess_of_run(launch), piece->length) : piece->length;

	if (claims_ns(claims, excess) < LEAST_DELAY_NS)
		return;

	struct waste *waste = waste_of_activity(claims, &warm_up_rule, launch->activity);

	waste->count += warming->latest_submit != launch->submit;
	warming->latest_submit = launch->submit;
	waste->figures[runs ? LONGER_NS : LATE_NS] += claims_ns(claims, excess);
	claim_piece(claims, waste, excess);
}

/* Counters have the first run's time, but not how long it was queued. */
static void estimate(struct claims *claims, const struct run *run)
{
	FOR_EACH (kernel, run->measures) {
		if (kernel->section != SECTION_DEVICE || kernel->kind != COMMAND_KERNEL ||
		    !kernel->distribution.count)
			continue;

		const struct statistics *times = &kernel->statistics;
		uint64_t first = MIN(kernel->distribution.first, times->total);
		uint64_t longer = excess_of_first(first, times->total - first, times->calls - 1);

		if (longer < LEAST_DELAY_NS)
			continue;

		struct waste *waste =
			waste_of(claims, &warm_up_rule, kernel->backend, kernel->name);

		waste->count++;
		waste->figures[LONGER_NS] += longer;
		claim_at_most(claims, waste, longer);
	}
}

static const char *describe(const struct waste *waste)
{
	const uint64_t *figures = waste->figures;
	uint64_t small = (figures[LATE_NS] + figures[LONGER_NS]) / 20;
	const char *what = NULL;

	if (figures[LATE_NS] > small)
		what = format_text("took %s to start", display_time((double)figures[LATE_NS]));
	if (figures[LONGER_NS] > small)
		what = join_text(what, " and ",
				 format_text("ran %s longer than later ones",
					     display_time((double)figures[LONGER_NS])));
	if (!what)
		return NULL;
	if (waste->count == 1)
		return format_text("The first launch of %s %s.", waste_subjects(waste), what);
	return format_text("%s of %s, each the first of its shape, %s in all.",
			   display_count(waste->count, "launch", "launches"), waste_subjects(waste),
			   what);
}

const struct rule warm_up_rule = {
	.name = "warm-up",
	.fix = "Keep the runtime's kernel cache from one run to the next, or launch each kernel once while the host is still setting up.",
	.begin = begin,
	.take_piece = take_piece,
	.estimate = estimate,
	.describe = describe,
};
