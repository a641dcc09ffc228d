/* The CPU's samples, by function. */
#pragma once

#include "xprof/model/tables/table.h"

struct table hottest_table(const struct run *run);
