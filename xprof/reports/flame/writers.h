#pragma once

#include <stdio.h>

#include "xprof/reports/flame/tree.h"

/* A line for each stack: its frames between semicolons, a space, and nanoseconds. */
void flame_write_folded(const struct flame *top, FILE *stream);
void flame_write_svg(const struct flame *top, const char *title, FILE *stream);
