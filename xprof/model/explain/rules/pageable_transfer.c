/* Large copies from or to host memory that is not pinned. */
#include <sys/param.h>

#include "xprof/base/display.h"
#include "xprof/model/explain/rule.h"

/* Pinning costs about as much as a copy, so it pays only for memory that is copied often. */
#define LEAST_COUNT 4
/* Of a copy's time, unless the run has pinned copies to compare with. */
#define USUAL_SHARE 0.5

enum { COPYING_NS, COMPARED };

extern const struct rule pageable_transfer_rule;

struct copies {
	struct claims *claims;
	struct {
		uint64_t bytes, ns;
	} pinned[DIRECTION_COUNT];
};

static bool take_command(void *state, const struct span *span)
{
	const struct span_command *command = &span->command;
	struct copies *copies = state;
	__typeof__(copies->pinned[0]) *pinned = &copies->pinned[span->direction];

	if (command->host_memory == HOST_MEMORY_UNKNOWN || span->bytes <= SMALL_TRANSFER ||
	    !command->duration_ns)
		return true;
	if (command->host_memory == HOST_MEMORY_PINNED) {
		pinned->bytes += span->bytes;
		pinned->ns += command->duration_ns;
		return true;
	}

	struct waste *waste =
		waste_of(copies->claims, &pageable_transfer_rule, span->backend, span->name);
	/* Small copies are slower for each byte, so they say little about a much larger one. */
	bool is_compared = pinned->bytes >= span->bytes;
	double share = is_compared
			       ? 1 - (double)pinned->ns / (double)pinned->bytes *
						 (double)span->bytes / (double)command->duration_ns
			       : USUAL_SHARE;

	waste->count++;
	waste->bytes += span->bytes;
	waste->figures[COPYING_NS] += command->duration_ns;
	waste->figures[COMPARED] += is_compared;
	claim_call(copies->claims, waste, span->thread, command->call_start, share,
		   (uint64_t)(MAX(share, 0) * (double)(span->end - span->start)));
	return true;
}

static struct span_consumer begin(struct claims *claims, UNUSED const struct trace *trace)
{
	struct copies *copies = allocate(sizeof(*copies));

	copies->claims = claims;
	return (struct span_consumer){ SPAN_BIT(SPAN_COMMAND), 0, take_command, copies };
}

static const char *describe(const struct waste *waste)
{
	if (waste->count < LEAST_COUNT)
		return NULL;
	return format_text("%s by %s moved %s from or to memory that is not pinned, at %s/s. %s",
			   display_count(waste->count, "copy", "copies"), waste_subjects(waste),
			   display_bytes((double)waste->bytes),
			   display_bytes(1e9 * (double)waste->bytes /
					 (double)MAX(waste->figures[COPYING_NS], 1)),
			   waste->figures[COMPARED] > waste->count / 2
				   ? "This run's pinned copies were faster."
				   : "Pinned copies are taken to be twice as fast.");
}

const struct rule pageable_transfer_rule = {
	.name = "pageable-transfer",
	.fix = "Keep that data in pinned host memory. Its copies are faster, and can overlap other work.",
	.begin = begin,
	.describe = describe,
};
