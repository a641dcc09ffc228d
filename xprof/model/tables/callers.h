/* For each row of calls or commands, its time by call stack. */
#pragma once

#include <stdio.h>

#include "xprof/model/tables/tally.h"

struct caller_share {
	const struct stack *stack;
	uint64_t calls;
	uint64_t total;
};

struct row_callers {
	enum section section;
	const char *name;
	uint64_t total;
	ARRAY(struct caller_share) shares; /* the largest first */
};

/* Host calls and then commands, each with the largest first. */
typedef ARRAY(struct row_callers) callers_list;

callers_list callers_gather(const struct run *run, backend_list shown);
void callers_print(callers_list rows, long max_name_size, FILE *stream);
/* The program's own innermost frames: "launch (a.c:10) < solve (a.c:20) < main (a.c:30)" */
const char *callers_summary(const struct stack *stack, long max_name_size);
