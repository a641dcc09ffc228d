/* Where a report goes. A file gets the whole report or stays as it was. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

struct output {
	FILE *stream;	     /* from output_begin() on */
	const char *path;    /* of what is being written, if that is a regular file of its own */
	const char *problem; /* a report sets this if it could not be completed */

	const char *name;
	const char *destination; /* NULL if the output is written in place, as a pipe is */
};

/* NULL is stdout. It changes no file. Ends iprof if that cannot be written, or is a run's. */
struct output output_open(const char *option, const char *path);
void output_begin(struct output *output);
bool output_is_same_file(const struct output *a, const struct output *b);
bool output_is_stderr_too(const struct output *output);
/* False, after a message, if the report did not arrive whole. */
bool output_finish(struct output *output);
