/* For each row of calls or commands, its time by call stack. */
#pragma once

#include "xprof/model/tables/table.h"

/* Adds a table each for host calls, commands and allocations, if the run has their stacks. */
void callers_add_tables(table_list *tables, const struct run *run, backend_list shown);
