/* What a report gives to the list in xprof/cli/report_list.c. */
#pragma once

#include "xprof/base/json_files.h"
#include "xprof/model/job/job_data.h"
#include "xprof/model/spans/spans.h"
#include "xprof/render/output.h"

/* It lasts until the report's end. */
struct report_request {
	const struct job_data *job;
	const struct snapshot *base; /* what --diff names, or NULL */
	const struct view *view;
	const char *value; /* of its option; "" if that takes none */
	struct output output;
	const struct explanation *explanation; /* by the report's end, if it needs one */
	struct job_analysis *analysis;	       /* likewise, if it needs that or aligned clocks */
	json_t *json; /* the keys that earlier reports have added for the tally */
};

/* Any member may be left out. */
struct report_type {
	const char *option; /* its name in options.yaml; without one it is always made */
	/* Recording turns on what is needed, and a replay refuses a run that lacks it. */
	bool needs_trace;
	bool needs_stacks;
	bool wants_trace; /* recording keeps one, and a replay reads it if it is there */
	/* From the trace if the run has one, and otherwise from its counters. */
	bool needs_explanation;
	/* Its traces have clocks that agree over a job's hosts. Ranks with messages are read twice.
	 */
	bool needs_aligned_clocks;

	/* With this, the option's value is the report's file, announced as "<title> location".
	 * Without, the report is printed in place of the tally. */
	const char *file_title;
	const char *default_file; /* if the value may be left out */
	bool hides_text_tally;	  /* unless that has a file of its own */
	bool needs_regular_file;  /* since it writes to `output.path`, and not to the stream */

	/* Once the command line is read. Returns NULL, or why it is wrong. */
	const char *(*check)(const char *value, const struct view *view);
	/* Returns the state, which the functions below get. Without it, that is the request. */
	void *(*begin)(struct report_request *request);
	/* With a trace, for each rank in order: returns which spans it takes, and the function that
	 * takes them. Up to end_rank(), memory comes from the rank's arena, which is then freed. */
	struct span_consumer (*begin_rank)(void *state, const struct trace *trace);
	/* It gets the consumer's state. */
	void (*end_rank)(void *rank_state);
	/* For each rank once it is measured, with or without a trace; in the rank's arena. */
	void (*add_run)(void *state, const struct run *run);
	/* The job's totals are there now. Returns NULL, or a remark for the user. */
	const char *(*end)(void *state);
	/* With this and --json, the tally is printed after all, with the keys that this adds. */
	void (*add_json)(void *state, json_t *root);
};
