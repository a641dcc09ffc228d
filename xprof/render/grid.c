#include "xprof/render/grid.h"

#include <string.h>

#include "xprof/render/display.h"

void grid_add(struct grid *grid, const char *const *line)
{
	for (size_t column = 0; column < grid->columns; column++)
		ARRAY_APPEND(grid->cells, line[column]);
}

static void print_line(const struct grid *grid, const char *const *line, const size_t *widths,
		       FILE *stream)
{
	size_t aligned = grid->columns - grid->ends_with_text;
	size_t padding = 0;

	for (size_t column = 0; column < aligned; column++) {
		if (!line[column]) {
			padding += widths[column] + strlen(GRID_SEPARATOR);
			continue;
		}
		padding += widths[column] - display_width(line[column]);
		fprintf(stream, "%*s%s" GRID_SEPARATOR, (int)padding, "", line[column]);
		padding = 0;
	}
	fprintf(stream, "%s\n", grid->ends_with_text ? line[aligned] : "");
}

void grid_print(const struct grid *grid, FILE *stream)
{
	size_t widths[GRID_MAX_COLUMNS] = { 0 };

	for (size_t i = 0; i < grid->cells.count; i++) {
		size_t width = grid->cells.items[i] ? display_width(grid->cells.items[i]) : 0;

		if (width > widths[i % grid->columns])
			widths[i % grid->columns] = width;
	}
	for (size_t first = 0; first < grid->cells.count; first += grid->columns)
		print_line(grid, grid->cells.items + first, widths, stream);
	fputc('\n', stream);
}
