/* The device idles while the host works outside the API. */
#include "xprof/base/display.h"
#include "xprof/model/explain/rule.h"

#define START_UP "(start-up)"
#define SHUT_DOWN "(shut-down)"
/* Every program takes some time to start and to end. */
#define LEAST_SHARE_AT_AN_END 0.1

enum { IDLE_NS };

extern const struct rule host_gap_rule;

/* Time outside any range is told apart by when it is, since each has another fix. */
struct gaps {
	struct waste *start_up, *shut_down;
	const char *backend; /* of the latest command */
};

static struct span_consumer begin(struct claims *claims, UNUSED const struct trace *trace)
{
	struct gaps *gaps = allocate(sizeof(*gaps));

	gaps->backend = "";
	gaps->start_up = waste_of(claims, &host_gap_rule, "", START_UP);
	gaps->shut_down = waste_of(claims, &host_gap_rule, "", SHUT_DOWN);
	gaps->start_up->least_share = gaps->shut_down->least_share = LEAST_SHARE_AT_AN_END;
	return (struct span_consumer){ .state = gaps };
}

static void take_piece(void *state, struct claims *claims, const struct piece *piece)
{
	struct gaps *gaps = state;
	const struct path_command *near = piece->command ?: piece->next_command;

	if (near)
		gaps->backend = near->activity->backend;
	/* Both hold only where there is no device. */
	if (piece->kind != PIECE_HOST || !piece->idle_length ||
	    (piece->is_before_commands && piece->is_after_commands))
		return;

	struct waste *waste = piece->site.range		  ? NULL
			      : piece->is_before_commands ? gaps->start_up
			      : piece->is_after_commands  ? gaps->shut_down
							  : NULL;

	waste = waste ?: waste_of_activity(claims, &host_gap_rule, piece->activity);
	waste->backend = gaps->backend;
	waste->figures[IDLE_NS] +=
		claims_ns(claims, claim_piece(claims, waste, piece->idle_length));
}

static const char *describe(const struct waste *waste)
{
	const char *idle = display_time((double)waste->figures[IDLE_NS]);

	if (waste->subjects > 1)
		return format_text("The device was idle for %s in all while the host was in %s.",
				   idle, waste_subjects(waste));
	if (!strcmp(waste->subject, START_UP))
		return format_text("The host ran its own code for %s before the first command.",
				   idle);
	if (!strcmp(waste->subject, SHUT_DOWN))
		return format_text("The host ran its own code for %s after the last command.",
				   idle);
	if (!strcmp(waste->subject, UNNAMED_HOST))
		return format_text(
			"The device was idle for %s between commands, while the host ran its own code.",
			idle);
	return format_text("The device was idle for %s while the host was in %s.", idle,
			   waste_subjects(waste));
}

/* Overlapping hides no more than the device's time on the path. */
static const char *fix_for(const struct waste *waste, const struct explanation *explanation)
{
	uint64_t on_device = 0;

	if (waste->least_share && waste->subjects <= 1)
		return "If real runs are longer, leave this out with --delay or --capture-range; if not, --flamegraph shows what the host does.";
	FOR_EACH (part, explanation->parts)
		on_device += part->kind == PART_COMMAND ? part->time : 0;
	if (on_device >= waste->saving / explanation->ranks / 2)
		return NULL;
	return format_text(
		"Make that code faster, or run it less often: the device has only %s of work that it could overlap. --flamegraph shows what the host does.",
		display_time((double)on_device));
}

const struct rule host_gap_rule = {
	.name = "host-gap",
	.fix = "Submit the device's next work before this code, so that the two overlap; or make the code faster.",
	.is_by_subject = true,
	.begin = begin,
	.take_piece = take_piece,
	.describe = describe,
	.fix_for = fix_for,
};
