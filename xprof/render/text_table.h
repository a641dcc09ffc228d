#pragma once

#include <stdio.h>

#include "xprof/model/tables/tally.h"

void text_table_print(const struct table *table, long max_name_size, FILE *stream);
