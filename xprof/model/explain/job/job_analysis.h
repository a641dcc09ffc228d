/* Explains what crosses the ranks of a job. Each run's trace is reduced to an extract, alone and
 * perhaps by another process, and the last step reads only the extracts. */
#pragma once

#include "xprof/model/explain/job/job_explanation.h"
#include "xprof/model/spans/spans.h"

/* Its memory is in an arena of its own. */
struct job_analysis *job_analysis_create(void);

/* Whether the run used a backend that has messages. Only such a run is begun. */
bool trace_has_messages(const struct trace *trace);
struct span_consumer job_analysis_begin_rank(struct job_analysis *job, const struct trace *trace);
void job_analysis_end_rank(struct job_analysis *job);
/* Writes the latest rank's extract, or reads one in place of the two calls above. */
struct exchange;
void job_analysis_exchange_rank(struct job_analysis *job, struct exchange *exchange);

/* NULL if no rank communicated. */
const struct job_explanation *job_analysis_finish(struct job_analysis *job);

/* The rest is for after that. */

/* Puts a run's clock on the axis of the job. One that took no part stays as it is. */
void job_analysis_align(const struct job_analysis *job, const struct run *run,
			struct run_clock *clock);

/* The time of day at which the first run that took part starts on that axis, or UINT64_MAX. */
uint64_t job_analysis_start(const struct job_analysis *job);

struct path_slice {
	uint64_t start, end; /* since 1970 */
	enum part_kind kind;
	const char *name;
	uint32_t rank;
};

/* Visits the critical path from its end to its start. */
void job_analysis_walk(struct job_analysis *job,
		       void (*visit)(const struct path_slice *slice, void *context), void *context);
