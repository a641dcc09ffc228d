/* Many transfers whose cost is overhead, and not bytes. */
#include <sys/param.h>

#include "xprof/base/display.h"
#include "xprof/model/explain/rule.h"

#define LEAST_COUNT 32
/* What one large transfer reaches over a slow link. */
#define BYTES_PER_NS 10

extern const struct rule small_transfers_rule;

static bool is_one_of_many(const struct path_command *command)
{
	return command && command->kind == COMMAND_TRANSFER && command->bytes &&
	       command->bytes <= SMALL_TRANSFER && command->activity->small_count >= LEAST_COUNT;
}

static void take_piece(UNUSED void *state, struct claims *claims, const struct piece *piece)
{
	const struct path_command *command = piece_serves(claims, piece);

	if (!is_one_of_many(command))
		return;

	const struct activity *activity = command->activity;
	struct waste *waste = waste_of_activity(claims, &small_transfers_rule, activity);
	uint64_t moving = piece->kind == PIECE_COMMAND
				  ? claims_ticks(claims, command->bytes / BYTES_PER_NS)
				  : 0;

	waste->count = activity->small_count;
	waste->bytes = activity->small_bytes;
	claim_piece(claims, waste, piece->length - MIN(piece->length, moving));
}

static const struct measure *call_of(const struct run *run, const struct measure *traffic)
{
	FOR_EACH (measure, run->measures)
		if (measure->section == SECTION_HOST && measure->thread == traffic->thread &&
		    !strcmp(measure->name, traffic->name))
			return measure;
	return NULL;
}

/* Whether the driver's backend has the same transfers. */
static bool is_above_a_driver(const struct run *run, const struct measure *traffic)
{
	if (backend_is_layer(traffic->backend))
		FOR_EACH (other, run->measures)
			if (other->section == SECTION_TRAFFIC &&
			    other->direction != DIRECTION_OTHER &&
			    other->thread == traffic->thread &&
			    strcmp(other->backend, traffic->backend) != 0)
				return true;
	return false;
}

/* Where a layer made all of these transfers, each cost its call, of which the driver's is a part.
 */
static const struct measure *outermost_call_of(const struct run *run, const struct measure *traffic)
{
	FOR_EACH (other, run->measures)
		if (other->section == SECTION_TRAFFIC && backend_is_layer(other->backend) &&
		    other->thread == traffic->thread && other->direction == traffic->direction &&
		    other->statistics.calls == traffic->statistics.calls &&
		    other->statistics.total == traffic->statistics.total)
			return call_of(run, other);
	return call_of(run, traffic);
}

/* A blocking transfer's time may be that of the kernels before it, so only some of it counts. */
static void estimate(struct claims *claims, const struct run *run)
{
	FOR_EACH (measure, run->measures) {
		const struct statistics *bytes = &measure->statistics;

		if (measure->section != SECTION_TRAFFIC || bytes->calls < LEAST_COUNT ||
		    bytes->total / bytes->calls > SMALL_TRANSFER / 4 ||
		    role_of(measure->backend, measure->name) != ROLE_TRANSFER ||
		    is_above_a_driver(run, measure))
			continue;

		const struct measure *call = outermost_call_of(run, measure);
		struct waste *waste =
			waste_of(claims, &small_transfers_rule, measure->backend, measure->name);

		waste->count += bytes->calls;
		waste->bytes += bytes->total;
		if (call)
			claim_at_most(claims, waste,
				      MIN(call->statistics.total / MAX(call->statistics.calls, 1),
					  LAUNCH_OVERHEAD_NS) *
					      bytes->calls);
	}
}

static const char *describe(const struct waste *waste)
{
	return format_text("%s by %s moved %s each on average, so their cost is overhead.",
			   display_count(waste->count, "transfer", "transfers"),
			   waste_subjects(waste),
			   display_bytes((double)waste->bytes / (double)MAX(waste->count, 1)));
}

const struct rule small_transfers_rule = {
	.name = "small-transfers",
	.fix = "Gather the data in one buffer and move it at once, or leave it on the device until the end.",
	.take_piece = take_piece,
	.estimate = estimate,
	.describe = describe,
};
