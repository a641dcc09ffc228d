/* Device code is built while the program runs. */
#include "xprof/base/display.h"
#include "xprof/model/explain/rule.h"

enum { BUILDING_NS };

extern const struct rule compile_rule;

static void take_piece(UNUSED void *state, struct claims *claims, const struct piece *piece)
{
	const struct activity *call = piece->activity;

	if (piece->kind != PIECE_CALL || call->role != ROLE_COMPILE)
		return;

	struct waste *waste = waste_of_activity(claims, &compile_rule, call);

	waste->count = call->count;
	waste->figures[BUILDING_NS] = claims_ns(claims, call->total);
	claim_piece(claims, waste, piece->length);
}

static void estimate(struct claims *claims, const struct run *run)
{
	FOR_EACH (call, run->measures) {
		if (call->section != SECTION_HOST ||
		    role_of(call->backend, call->name) != ROLE_COMPILE)
			continue;

		struct waste *waste = waste_of(claims, &compile_rule, call->backend, call->name);

		waste->count += call->statistics.calls;
		waste->figures[BUILDING_NS] += call->statistics.total;
		claim_at_most(claims, waste, call->statistics.total);
	}
}

static const char *describe(const struct waste *waste)
{
	return format_text("%s of %s took %s.", display_count(waste->count, "call", "calls"),
			   waste_subjects(waste),
			   display_time((double)waste->figures[BUILDING_NS]));
}

const struct rule compile_rule = {
	.name = "compile",
	.fix = "Build the device code ahead of time, or keep the binaries from one run for the next.",
	.take_piece = take_piece,
	.estimate = estimate,
	.describe = describe,
};
