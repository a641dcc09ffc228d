#pragma once

#include <stdio.h>

#include "xprof/model/tables/table.h"
#include "xprof/model/tables/view.h"

/* For a report that is one table: as text, JSON or CSV. */
void table_print(struct table table, const struct view *view, FILE *stream);
