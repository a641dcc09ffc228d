/*
 * The host waits after each launch, and reads nothing back. Without the wait, the next kernel would
 * be queued in time: the return from the wait and the delay of the start would go, and what the
 * host does in between would be hidden, for as long as the kernel runs.
 */
#include <inttypes.h>

#include "xprof/model/explain/rule.h"

extern const struct rule wait_each_launch_rule;

struct waiting {
	struct waste *waste; /* NULL unless the path is between such a wait and the next start */
	uint64_t overlap;    /* how much more of the host's time the kernel could hide */
};

static struct span_consumer begin(UNUSED struct claims *claims, UNUSED const struct trace *trace)
{
	return (struct span_consumer){ .state = allocate(sizeof(struct waiting)) };
}

static void take_piece(void *state, struct claims *claims, const struct piece *piece)
{
	struct waiting *waiting = state;

	if (piece->is_needless_wait) {
		const struct path_command *kernel = piece->command;

		waiting->waste = waste_of_activity(claims, &wait_each_launch_rule, piece->activity);
		waiting->waste->count = piece->activity->needless_waits;
		waiting->overlap = kernel ? kernel->end - kernel->start : 0;
		claim_piece(claims, waiting->waste, piece->length);
	} else if (!waiting->waste) {
		return;
	} else if (piece->kind == PIECE_QUEUED) {
		/* A first launch would start late anyway. */
		if (!is_first_launch(piece->command))
			claim_piece_elsewhere(claims, waiting->waste, piece->length);
	} else if (piece->kind == PIECE_HOST || piece->kind == PIECE_CALL) {
		waiting->overlap -= claim_piece_elsewhere(claims, waiting->waste, waiting->overlap);
	} else {
		waiting->waste = NULL;
	}
}

static const char *describe(const struct waste *waste)
{
	return format_text(
		"%" PRIu64
		" times the host launched one kernel, waited in %s, read nothing back and launched the next.",
		waste->count, waste_subjects(waste));
}

const struct rule wait_each_launch_rule = {
	.name = "wait-each-launch",
	.fix = "Wait once, where the host needs a result: a queue keeps its kernels in order.",
	.begin = begin,
	.take_piece = take_piece,
	.describe = describe,
};
