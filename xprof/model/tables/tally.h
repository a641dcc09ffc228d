/* A run's measures, as the tables that every form of the tally shows. */
#pragma once

#include "xprof/model/tables/table.h"
#include "xprof/model/tables/view.h"

struct tally {
	table_list tables;
	uint64_t processes;
	uint64_t untimed_commands;
};

struct tally tally_build(const struct run *run, backend_list shown, const struct view *view);

/* "Total" is a table's own row, so a real name like it gains an underscore. */
const char *tally_row_name(const char *name);

extern const char *const direction_names[DIRECTION_COUNT];
