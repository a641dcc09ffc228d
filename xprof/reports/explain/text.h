#pragma once

#include "xprof/model/explain/explanation.h"
#include "xprof/reports/report.h"

void explanation_print(const struct report_request *request);

/* The rest is for the files that print a part of it. */

struct screen {
	const struct explanation *explanation;
	const struct report_request *request;
	FILE *stream;
};

long longest_name(const struct screen *screen);
const char *short_name(const struct screen *screen, const char *name);
bool is_worth_a_line(uint64_t time, uint64_t whole);
void print_share(const struct screen *screen, uint64_t time, uint64_t whole, const char *text);
/* The same for a sentence, which may take several lines. */
void print_long_share(const struct screen *screen, uint64_t time, uint64_t whole, const char *text);

void explanation_print_job(const struct screen *screen);
void explanation_print_path_by_rank(const struct screen *screen);
