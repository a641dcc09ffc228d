/*
 * Time on the critical path is not all gained when it goes: work that was hidden behind it takes
 * its place. So claims are credited a stretch at a time, in the order of the rules, and only up to
 * the stretch's slack. A stretch ends where the path changes between host and device, and where the
 * host gives work to an idle device.
 */
#include "xprof/model/explain/findings.h"

#include "xprof/base/display.h"
#include "xprof/model/explain/window.h"

/* Time that two could claim goes to the earlier. Each file of rules/ defines its NAME_rule. */
#define RULES(X)             \
	X(round_trip)        \
	X(repeated_upload)   \
	X(rebuild)           \
	X(allocate_in_loop)  \
	X(small_transfers)   \
	X(pageable_transfer) \
	X(wait_each_launch)  \
	X(tiny_kernels)      \
	X(compile)           \
	X(warm_up)           \
	X(host_gap)

#define DECLARE(name) extern const struct rule name##_rule;
#define ADDRESS(name) &name##_rule,

RULES(DECLARE)

static const struct rule *const rules[] = { RULES(ADDRESS) };

/* Past so many, a rule's new subjects share one. */
#define MOST_WASTES 10000
#define OTHER_SUBJECTS "(others)"
#define LONGEST_SUBJECT 60
/* Subjects that each need their own fix, and each save little, must save this together. */
#define LEAST_SHARE_OF_SMALL_SUBJECTS 0.1

struct claims {
	struct window *window;
	const struct run *run;
	void *states[COUNT_OF(rules)];
	ARRAY(struct span_consumer) consumers;
	struct index by_subject;
	ARRAY(struct waste *) wastes;
	struct span_states by_activity; /* each rule's waste */

	uint64_t preparing; /* PREPARING_US */

	const struct piece *piece;
	uint64_t unclaimed; /* of the piece */
	bool is_on_device;
	uint64_t slack; /* of the stretch */
	VECTOR(struct waste *) unpaid;
};

const struct rule *rule_in_place(size_t order)
{
	return rules[order % COUNT_OF(rules)];
}

static size_t order_of(const struct rule *rule)
{
	size_t order = 0;

	while (order < COUNT_OF(rules) - 1 && rules[order] != rule)
		order++;
	return order;
}

uint64_t claims_ns(const struct claims *claims, uint64_t ticks)
{
	return claims->window ? ticks_to_ns(ticks, claims->window->trace->clock.ns_per_tick)
			      : ticks;
}

uint64_t claims_ticks(const struct claims *claims, uint64_t ns)
{
	return ns_to_ticks(ns, claims->window->trace->clock.ns_per_tick);
}

struct waste *waste_of(struct claims *claims, const struct rule *rule, const char *backend,
		       const char *subject)
{
	struct index *index = &claims->by_subject;

	if (index->count >= MOST_WASTES && !index_find(index, INDEX_KEY(subject, (uintptr_t)rule)))
		subject = OTHER_SUBJECTS;

	struct waste *waste = index_get(index, INDEX_KEY(subject, (uintptr_t)rule));

	if (!waste->rule) {
		*waste = (struct waste){ .rule = rule,
					 .subject = keep_text(subject),
					 .backend = keep_text(backend),
					 .order = order_of(rule) };
		ARRAY_APPEND(claims->wastes, waste);
	}
	return waste;
}

struct waste *waste_of_activity(struct claims *claims, const struct rule *rule,
				const struct activity *activity)
{
	struct waste **wastes = span_state_of(&claims->by_activity, activity->number);
	struct waste **waste = &wastes[order_of(rule)];

	return *waste ?: (*waste = waste_of(claims, rule, activity->backend, activity->name));
}

void claim_call(struct claims *claims, struct waste *waste, const struct span_thread *thread,
		uint64_t call_start, double share, uint64_t ticks)
{
	struct window *window = claims->window;
	struct step *step = call_start >= window->start
				    ? step_of_call(steps_of(window, thread), call_start)
				    : NULL;

	if (!step) {
		waste->late_ticks += call_start >= window->periods.start ? ticks : 0;
		return;
	}
	waste->timely_ticks += ticks;
	if (!step->claimant || step->claimant->order > waste->order) {
		step->claimant = waste;
		step->share = (float)MAX(0, MIN(share, 1));
	}
}

/* A few counters find the site with the most time, unless that has only a small share. */
static void vote_for_site(struct waste *waste, struct site site, uint64_t ticks)
{
	struct site_vote *least = waste->votes;

	for (struct site_vote *vote = least; vote < waste->votes + COUNT_OF(waste->votes); vote++) {
		if (vote->site.stack == site.stack && vote->site.range == site.range) {
			least = vote;
			break;
		}
		if (vote->ticks < least->ticks)
			least = vote;
	}
	*least = (struct site_vote){ site, least->ticks + ticks };
}

uint64_t claim_piece_elsewhere(struct claims *claims, struct waste *waste, uint64_t ticks)
{
	ticks = MIN(ticks, claims->unclaimed);
	if (ticks && !waste->unpaid)
		VECTOR_APPEND(claims->unpaid, waste);
	claims->unclaimed -= ticks;
	waste->unpaid += ticks;
	return ticks;
}

uint64_t claim_piece(struct claims *claims, struct waste *waste, uint64_t ticks)
{
	struct site site = claims->piece->site;

	ticks = claim_piece_elsewhere(claims, waste, ticks);
	if (ticks && (site.stack || site.range))
		vote_for_site(waste, site, ticks);
	return ticks;
}

const struct path_command *piece_serves(const struct claims *claims, const struct piece *piece)
{
	const struct path_command *next = piece->next_command;

	if (piece->command || !next)
		return piece->command;

	enum role role = piece->activity->role;
	bool hands_over = role == ROLE_SUBMIT || role == ROLE_TRANSFER;

	return (role == ROLE_OTHER || (hands_over && piece->activity->is_of_layer)) &&
			       next->submit - piece->start < claims->preparing
		       ? next
		       : NULL;
}

void claim_at_most(struct claims *claims, struct waste *waste, uint64_t ns)
{
	ns = MIN(ns, claims->slack);
	waste->saving += ns;
	claims->slack -= ns;
}

static void end_stretch(struct claims *claims)
{
	uint64_t claimed[COUNT_OF(rules)] = { 0 };
	uint64_t paid[COUNT_OF(rules)];

	FOR_EACH (waste, claims->unpaid)
		claimed[(*waste)->order] += (*waste)->unpaid;
	for (size_t order = 0; order < COUNT_OF(rules); order++) {
		paid[order] = MIN(claimed[order], claims->slack);
		claims->slack -= paid[order];
	}
	FOR_EACH (each, claims->unpaid) {
		struct waste *waste = *each;
		size_t order = waste->order;

		waste->saving += paid[order] == claimed[order]
					 ? waste->unpaid
					 : (uint64_t)((double)waste->unpaid * (double)paid[order] /
						      (double)claimed[order]);
		waste->unpaid = 0;
	}
	claims->unpaid.count = 0;
	claims->slack = 0;
}

static void take_piece(void *state, const struct piece *piece)
{
	struct claims *claims = state;
	bool is_on_device = piece->kind != PIECE_HOST && piece->kind != PIECE_CALL;
	struct waste *claimant = piece->claim.waste;

	if (is_on_device != claims->is_on_device)
		end_stretch(claims);
	claims->is_on_device = is_on_device;
	claims->piece = piece;
	claims->unclaimed = piece->length;
	claims->slack += piece->slack;
	for (size_t order = 0; order < COUNT_OF(rules); order++) {
		if (claimant && claimant->order == order)
			claim_piece(claims, claimant,
				    (uint64_t)((double)piece->length * piece->claim.share));
		if (rules[order]->take_piece)
			rules[order]->take_piece(claims->states[order], claims, piece);
	}
	if (piece->kind == PIECE_CALL && piece->command && piece->slack)
		end_stretch(claims);
}

static void estimate(struct claims *claims)
{
	const struct run *run = claims->run;
	uint64_t busy = 0;

	FOR_EACH (device, run->devices)
		busy = MAX(busy, (*device)->busy_ns);
	claims->slack = run->recorded_ns - MIN(busy, run->recorded_ns);
	for (size_t order = 0; order < COUNT_OF(rules); order++)
		if (rules[order]->estimate)
			rules[order]->estimate(claims, run);
}

struct claims *claims_begin(struct window *window, const struct run *run)
{
	struct claims *claims = allocate(sizeof(*claims));

	*claims = (struct claims){ .window = window,
				   .run = run,
				   .by_subject.value_size = sizeof(struct waste),
				   .by_activity.size = COUNT_OF(rules) * sizeof(struct waste *) };
	if (!window) {
		estimate(claims);
		return claims;
	}
	claims->preparing = PREPARING_US * window->microsecond;
	window->listener = (struct piece_listener){ take_piece, claims };
	for (size_t order = 0; order < COUNT_OF(rules); order++) {
		if (!rules[order]->begin)
			continue;

		struct span_consumer consumer = rules[order]->begin(claims, window->trace);

		claims->states[order] = consumer.state;
		if (consumer.kinds | consumer.openings)
			ARRAY_APPEND(claims->consumers, consumer);
	}
	return claims;
}

const struct span_consumer *claims_consumers(const struct claims *claims, size_t *count)
{
	*count = claims->consumers.count;
	return claims->consumers.items;
}

static struct site commonest_site(const struct waste *waste)
{
	const struct site_vote *most = waste->votes;

	for (size_t i = 1; i < COUNT_OF(waste->votes); i++)
		if (waste->votes[i].ticks > most->ticks)
			most = &waste->votes[i];
	return most->site;
}

void waste_add(struct waste *sum, const struct waste *waste)
{
	sum->count += waste->count;
	sum->bytes += waste->bytes;
	sum->saving += waste->saving;
	for (size_t i = 0; i < COUNT_OF(sum->figures); i++)
		sum->figures[i] += waste->figures[i];
}

waste_list claims_end(struct claims *claims)
{
	waste_list wastes = { 0 };
	uint64_t left_ns = claims->run->recorded_ns;
	const char *layer = claims->window ? claims->window->layer : NULL;

	end_stretch(claims);
	free(claims->unpaid.items);
	for (size_t order = 0; order < COUNT_OF(rules); order++)
		FOR_EACH (each, claims->wastes) {
			struct waste waste = **each;

			if (waste.order != order)
				continue;

			double credited = (double)waste.saving / (double)MAX(waste.timely_ticks, 1);

			waste.saving += (uint64_t)(MIN(credited, 1) * (double)waste.late_ticks);
			waste.saving = MIN(claims_ns(claims, waste.saving), left_ns);
			left_ns -= waste.saving;
			waste.place = place_of_site(claims->run, commonest_site(&waste));
			/* The fix is worded in the API that the program is written in. */
			if (layer && backend_fix(layer, waste.rule->name))
				waste.backend = layer;
			memset(waste.votes, 0, sizeof(waste.votes));
			ARRAY_APPEND(wastes, waste);
		}
	return wastes;
}

static int by_saving(const void *left, const void *right)
{
	const struct waste *a = left;
	const struct waste *b = right;

	return COMPARE(a->order, b->order) ?: COMPARE(b->saving, a->saving) ?: strcmp(a->subject, b->subject);
}

/* Returns whether it was enough for a finding. */
static bool add_finding(struct explanation *explanation, const struct waste *waste, uint32_t ranks)
{
	size_t before = explanation->findings.count;
	const struct rule *rule = waste->rule;
	const char *evidence = rule->describe(waste);
	const char *fix = rule->fix_for ? rule->fix_for(waste, explanation) : NULL;

	fix = fix ?: backend_fix(waste->backend, rule->name) ?: rule->fix;
	if (evidence &&
	    (double)waste->saving >= waste->least_share * (double)explanation->time * ranks)
		explanation_add_finding(explanation,
					(struct finding){ rule->name, waste->subject,
							  waste->saving / ranks, waste->place,
							  evidence, fix });
	return explanation->findings.count > before;
}

void findings_make(struct explanation *explanation, waste_list wastes, uint32_t ranks)
{
	struct waste sums[COUNT_OF(rules)] = { 0 };

	ARRAY_SORT(wastes, by_saving);
	FOR_EACH (waste, wastes) {
		struct waste *sum = &sums[waste->order];

		if (waste->rule->is_by_subject &&
		    (add_finding(explanation, waste, ranks) || waste->least_share))
			continue;
		if (sum->rule)
			waste_add(sum, waste);
		else
			*sum = *waste;
		sum->subjects += waste->saving || waste->count;
	}
	for (struct waste *sum = sums; sum < sums + COUNT_OF(rules); sum++) {
		if (sum->rule && sum->rule->is_by_subject)
			sum->least_share = LEAST_SHARE_OF_SMALL_SUBJECTS;
		if (sum->rule)
			add_finding(explanation, sum, ranks);
	}
}

const char *waste_subjects(const struct waste *waste)
{
	const char *name = display_name(waste->subject, LONGEST_SUBJECT);

	return waste->subjects > 1
		       ? format_text("%s and %s", name,
				     display_count(waste->subjects - 1, "other", "others"))
		       : name;
}
