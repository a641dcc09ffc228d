#pragma once

#include <stdio.h>

#include "xprof/model/tables/table.h"

/* Its heading, its grid and its remarks; nothing if it has no rows. */
void text_print_table(const struct table *table, long max_name_size, FILE *stream);

typedef ARRAY(const struct column *) column_list;

/* Those that the text shows of this table. */
column_list text_columns(const struct table *table);
