/*
 * What a rule gives to the list in findings.c, and what it may use.
 *
 * A rule does not compute savings. It claims time, and is credited with the part that is on the
 * critical path, that no higher rule has claimed, and that other work would not fill at once.
 */
#pragma once

#include "xprof/model/explain/pieces.h"

/* What one rule has against one subject, such as a kernel or a function. */
struct waste {
	const struct rule *rule;
	const char *subject;
	const char *backend; /* whose manifest words the fix */
	/* The evidence, which the rule adds to. All of it is summed over subjects and ranks. */
	uint64_t count, bytes;
	uint64_t figures[3]; /* the rule's own; times are in nanoseconds */
	double least_share;  /* of the run, if a finding needs more than the usual 2% */

	/* The rest is the framework's. */
	size_t order;
	uint64_t saving;   /* in ticks until the rank ends */
	uint64_t subjects; /* how many were merged; `subject` is the one that saves most */
	struct place place;
	struct site_vote {
		struct site site;
		uint64_t ticks;
	} votes[4];
	uint64_t unpaid;
	uint64_t timely_ticks, late_ticks; /* of claim_call() */
};

/* Those of one rank. */
struct claims;

/* Any function but describe() may be left out. All their memory comes from the rank's arena. */
struct rule {
	const char *name;
	const char *fix;    /* a sentence, for a backend whose manifest has none under `fixes` */
	bool is_by_subject; /* each subject is a finding; otherwise they are merged into one */

	/* Returns the rule's state for the rank, and the spans that it takes, if any. A call or a
	 * command can be claimed as soon as the rule is given it, or its opening. */
	struct span_consumer (*begin)(struct claims *claims, const struct trace *trace);
	/* For each piece of the path, in time order. Claims with claim_piece(). */
	void (*take_piece)(void *state, struct claims *claims, const struct piece *piece);
	/* For a run without a trace. Claims with claim_at_most(). */
	void (*estimate)(struct claims *claims, const struct run *run);
	/* The evidence as a sentence, or NULL if it is too little for a finding. */
	const char *(*describe)(const struct waste *waste);
	/* A fix for this subject alone, or NULL. */
	const char *(*fix_for)(const struct waste *waste, const struct explanation *explanation);
};

/* The same one for the same rule and subject, which is copied. This hashes the subject. */
struct waste *waste_of(struct claims *claims, const struct rule *rule, const char *backend,
		       const char *subject);

/* Likewise with the activity's name as the subject, but quickly. */
struct waste *waste_of_activity(struct claims *claims, const struct rule *rule,
				const struct activity *activity);
/* For describe(): "saxpy", or "saxpy and 2 others". */
const char *waste_subjects(const struct waste *waste);

/* Claims a share, up to 1, of the call that began at that tick and of the commands that it
 * submitted. In a long trace, its place on the path may be forgotten 500 calls later; `ticks`,
 * which is about what the call and its commands took, is then credited as the rule's other claims
 * were. */
void claim_call(struct claims *claims, struct waste *waste, const struct span_thread *thread,
		uint64_t call_start, double share, uint64_t ticks);
/* Claims up to so many ticks of the piece that is being given. Returns how many were still free. */
uint64_t claim_piece(struct claims *claims, struct waste *waste, uint64_t ticks);
/* Likewise, where the piece is not the place to change. */
uint64_t claim_piece_elsewhere(struct claims *claims, struct waste *waste, uint64_t ticks);
void claim_at_most(struct claims *claims, struct waste *waste, uint64_t ns);

/* The most that the host does for one command, for estimates from counters. */
#define LAUNCH_OVERHEAD_NS 50000

/* The command without which the piece would be gone, or NULL. */
const struct path_command *piece_serves(const struct claims *claims, const struct piece *piece);

uint64_t claims_ns(const struct claims *claims, uint64_t ticks);
uint64_t claims_ticks(const struct claims *claims, uint64_t ns);
