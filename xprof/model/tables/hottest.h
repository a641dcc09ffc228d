/* The CPU's samples, by function. */
#pragma once

#include "xprof/model/tables/table.h"

struct table hottest_table(const struct run *run);
/* Likewise, to stand beside that of its job. */
struct table hottest_table_of_rank(const struct run *rank);
