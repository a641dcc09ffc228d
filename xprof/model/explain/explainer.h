/* Makes the explanation of a job, one rank at a time. */
#pragma once

#include "xprof/model/explain/findings.h"

/* All that a rank adds to its job's explanation, as plain data. */
struct rank_explanation {
	struct explanation explanation; /* without findings or remarks */
	waste_list wastes;
	bool is_cut_short; /* a ring dropped the trace's beginning */
	bool lacks_device_timing;
	bool is_worth_hashing;
	uint64_t untimed_commands;
};

/* It and its explanation are in the arena that lasts. */
struct explainer *explainer_create(void);
/* For tests: how many steps are kept at once. A call is two. */
void explainer_set_window(struct explainer *explainer, size_t steps);

/* For a rank with a trace, once its counters are read. Returns the consumers to give spans_read(),
 * in this order. */
const struct span_consumer *explainer_begin_rank(struct explainer *explainer,
						 const struct trace *trace, size_t *count);
/* For every rank, with or without a trace, once it is measured. It is in the arena in use. */
struct rank_explanation explainer_end_rank(struct explainer *explainer, const struct run *run);
/* Copies what it keeps. */
void explainer_add_rank(struct explainer *explainer, const struct rank_explanation *rank);

/* Writes it, or reads it into the arena in use. */
struct exchange;
void rank_explanation_exchange(struct rank_explanation *rank, struct exchange *exchange);

/* `job` may be NULL. Otherwise its path takes the place of the longest rank's own. */
struct explanation *explainer_finish(struct explainer *explainer,
				     const struct job_explanation *job);
