/* How busy a run's devices were. */
#pragma once

#include "xprof/model/tables/table.h"

/* A row for each device of each process. */
struct table devices_table(const struct run *run, bool is_job);
/* A row for each name, which a job merges. */
struct table device_models_table(const struct run *run);
