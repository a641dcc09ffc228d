/* The tally, in each of its forms. */
#pragma once

#include "xprof/model/notes/gather.h"
#include "xprof/render/output.h"

struct job_facts {
	const char *launcher;
	uint64_t size;	       /* 0 if it is not known */
	uint64_t ranks, hosts; /* that the report has */
	struct rank_set missing;
	struct table device_models;
};

struct report {
	const struct run *run;
	const struct job_facts *job; /* NULL for a run that is none */
	const struct view *view;
	backend_list shown;
	struct tally tally;
	struct notes notes;
};

/* The tables are the tally's, and those of the run's stacks. */
void report_text(const struct report *report, table_list tables, FILE *stream);
void report_json(const struct report *report, table_list tables, FILE *stream);
