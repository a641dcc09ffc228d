/* Any table, as the data that the page's script draws:
 *
 *     {"title", "detail", "columns": [{"title", "unit"}], "rows": [ROW], "total": ROW,
 * "rowsLeftOut"}
 *
 * A ROW has "name" and "cells", which are numbers, texts or null, and perhaps "remark" and "bins",
 * its distribution as pairs of a time and a count. */
#pragma once

#include "xprof/base/json_files.h"
#include "xprof/model/tables/table.h"

/* It has the columns of the text, with all statistics, and the first `max_rows` rows. */
json_t *html_table(const struct table *table, size_t max_rows, long name_size);
