/* A table as --sort, --top and --statistics would have it in text. */
#pragma once

#include "xprof/model/tables/table.h"
#include "xprof/model/tables/view.h"

/* The first two change only tables of calls, commands, traffic, ranges and marks. */
struct table table_selected(const struct table *table, const struct view *view);
