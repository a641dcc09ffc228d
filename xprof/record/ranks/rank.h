/* An iprof that is one rank of a job. One of them waits for the others, and reports. */
#pragma once

#include "xprof/model/tables/view.h"
#include "xprof/record/launch/record.h"
#include "xprof/record/ranks/launcher.h"
#include "xprof/store/job/job.h"

/* What the ranks must know of the report to come. */
struct report_plan {
	const struct view *view; /* for the nodes' summaries */
	uint64_t wait_ns;	 /* for the other ranks to end */
	bool is_quick;		 /* enough for a rank that failed to make it */
};

/* Returns only if --traced-ranks has this rank. Else the process becomes the application. */
void rank_become_application_if_untraced(const struct membership *self,
					 const struct record_settings *settings);
bool rank_is_lowest_traced(const struct membership *self, const struct record_settings *settings);

/* The steps, in order. The first comes before anything that can refuse to run the command. */
void rank_prepare(const struct membership *self);
/* Joins the job, which it stores in `job`, and runs the application. */
struct recording rank_record(struct job *job, const struct membership *self, struct launch *launch);
/* True in the one rank that is to report, once it has waited for the others. */
bool rank_leave(const struct job *job, const struct description *rank,
		const struct report_plan *plan);
/* Ranks that end after this say that the report lacks them. */
void rank_mark_reported(const struct job *job);
