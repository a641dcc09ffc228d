/* Where the report goes. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

struct output {
	FILE *stream;
	const char *name;
};

/* NULL is stdout. A file keeps its content until output_begin(). Ends iprof on failure. */
struct output output_open(const char *option, const char *path);
void output_begin(const struct output *output);
bool output_is_stderr_too(const struct output *output);
/* False, after a message, if the report did not arrive whole. */
bool output_finish(const struct output *output);
