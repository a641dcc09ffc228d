/* The tally, in each of its forms. */
#pragma once

#include "xprof/base/rank_set.h"
#include "xprof/model/notes/notes.h"
#include "xprof/model/tables/callers.h"
#include "xprof/model/tables/hottest.h"
#include "xprof/render/output.h"

/* A job's devices of one name. Each process counts its own, as one call. */
struct device_model {
	const char *name;
	struct statistics busy;
	bool busy_is_upper_bound;
};

typedef ARRAY(struct device_model) device_model_list;

struct job_facts {
	const char *launcher;
	uint64_t size;	       /* 0 if it is not known */
	uint64_t ranks, hosts; /* that the report has */
	struct rank_set missing;
	device_model_list device_models;
};

struct report {
	const struct run *run;
	const struct job_facts *job; /* NULL for a run that is none */
	const struct view *view;
	struct tally tally;
	callers_list callers;
	struct hottest hottest;
	struct notes notes;
};

/* The notes are given also when no tally is asked for. */
void report_tally(const struct run *run, backend_list shown, const struct view *view,
		  const struct output *output);

void report_print(const struct report *report, const struct output *output);

void report_text(const struct report *report, FILE *stream);
void report_json(const struct report *report, FILE *stream);
void report_csv(const struct report *report, FILE *stream);
