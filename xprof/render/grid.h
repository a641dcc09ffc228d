/* Cells in columns, as every table of the text report has them. */
#pragma once

#include <stdio.h>

#include "xprof/base/memory.h"

#define GRID_SEPARATOR " | "
#define GRID_MAX_COLUMNS 16

struct grid {
	size_t columns;
	bool ends_with_text; /* the last column is aligned to the left */
	ARRAY(const char *) cells;
};

/* A NULL cell is left blank, separator included. */
void grid_add(struct grid *grid, const char *const *line);
/* With an empty line after it. */
void grid_print(const struct grid *grid, FILE *stream);
