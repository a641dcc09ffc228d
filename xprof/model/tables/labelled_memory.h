/* The memory that was allocated under each label. */
#pragma once

#include "xprof/model/tables/table.h"

extern const struct table_kind labelled_memory_kind;

struct table labelled_memory_table(const struct run *run, backend_list shown);
