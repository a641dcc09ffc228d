/* For each row of calls or commands, its time by call stack. */
#pragma once

#include "xprof/model/tables/table.h"

/* Adds a table for host calls and one for commands, if the run has their stacks. */
void callers_add_tables(table_list *tables, const struct run *run, backend_list shown);
