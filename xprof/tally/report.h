/* The tally, in each of its forms. */
#pragma once

#include "xprof/output.h"
#include "xprof/tally/callers.h"
#include "xprof/tally/hottest.h"
#include "xprof/tally/notes.h"

struct report {
	const struct run *run;
	const struct options *options;
	struct tally tally;
	callers_list callers;
	struct hottest hottest;
	struct notes notes;
};

/* The notes are given also when no tally is asked for. */
void report_tally(const struct run *run, backend_list shown, const struct options *options,
		  const struct output *output);

void report_text(const struct report *report, FILE *stream);
void report_json(const struct report *report, FILE *stream);
void report_csv(const struct report *report, FILE *stream);
