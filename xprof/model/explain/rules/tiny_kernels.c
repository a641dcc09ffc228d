/* Kernels that run for less time than it costs to launch them. */
#include <sys/param.h>

#include "xprof/base/display.h"
#include "xprof/model/explain/rule.h"

#define LEAST_COUNT 100
/* A launch that costs more than this was held up by something else. */
#define LONGEST_TINY_NS 25000
/* What even an empty kernel takes on a device, and fused ones take once. */
#define EMPTY_KERNEL_NS 1000

enum { RUNNING_NS, LAUNCHING_NS };

extern const struct rule tiny_kernels_rule;

static void take_piece(UNUSED void *state, struct claims *claims, const struct piece *piece)
{
	const struct path_command *command = piece_serves(claims, piece);

	if (!command || command->kind != COMMAND_KERNEL || piece->kind == PIECE_RETURN)
		return;

	const struct activity *kernel = command->activity;

	if (kernel->launch_count < LEAST_COUNT || is_first_launch(command))
		return;

	double running = (double)kernel->capped_total / (double)kernel->count;
	double launching = (double)kernel->launch_total / (double)kernel->launch_count;

	if (running >= launching || running >= (double)claims_ticks(claims, LONGEST_TINY_NS))
		return;

	struct waste *waste = waste_of_activity(claims, &tiny_kernels_rule, kernel);

	if (waste->count != kernel->count) {
		waste->count = kernel->count;
		waste->figures[RUNNING_NS] = claims_ns(claims, kernel->capped_total);
		waste->figures[LAUNCHING_NS] =
			claims_ns(claims, (uint64_t)(launching * (double)kernel->count));
	}
	claim_piece(claims, waste,
		    piece->kind == PIECE_COMMAND ? claims_ticks(claims, EMPTY_KERNEL_NS)
						 : piece->length);
}

/* What the calls that submit work took, for each kernel. */
static uint64_t mean_launch_ns(const struct run *run)
{
	uint64_t submitting = 0;
	uint64_t kernels = 0;

	FOR_EACH (measure, run->measures)
		if (measure->section == SECTION_DEVICE && measure->shape)
			kernels += measure->statistics.calls;
		else if (measure->section == SECTION_HOST &&
			 role_of(measure->backend, measure->name) == ROLE_SUBMIT)
			submitting += measure->statistics.total - measure->statistics.max;
	return MIN(submitting / MAX(kernels, 1), LAUNCH_OVERHEAD_NS);
}

static void estimate(struct claims *claims, const struct run *run)
{
	uint64_t launching = mean_launch_ns(run);

	FOR_EACH (measure, run->measures) {
		const struct statistics *times = &measure->statistics;

		if (measure->section != SECTION_DEVICE || !measure->shape ||
		    times->calls < LEAST_COUNT)
			continue;

		uint64_t running = measure->distribution.count
					   ? distribution_percentile(&measure->distribution, 50,
								     times->min, times->max)
					   : times->total / times->calls;

		if (running >= MIN(launching, LONGEST_TINY_NS))
			continue;

		struct waste *waste =
			waste_of(claims, &tiny_kernels_rule, measure->backend, measure->name);

		waste->count += times->calls;
		waste->figures[RUNNING_NS] += running * times->calls;
		waste->figures[LAUNCHING_NS] += launching * times->calls;
		claim_at_most(claims, waste, launching * times->calls);
	}
}

static const char *describe(const struct waste *waste)
{
	double count = (double)MAX(waste->count, 1);

	return format_text("%s of %s ran for %s on average, and each cost %s to launch.",
			   display_count(waste->count, "launch", "launches"), waste_subjects(waste),
			   display_time((double)waste->figures[RUNNING_NS] / count),
			   display_time((double)waste->figures[LAUNCHING_NS] / count));
}

const struct rule tiny_kernels_rule = {
	.name = "tiny-kernels",
	.fix = "Fuse the kernels, or give each launch more work.",
	.take_piece = take_piece,
	.estimate = estimate,
	.describe = describe,
};
