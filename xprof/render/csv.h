/* Tables of any kinds under one header. */
#pragma once

#include <stdio.h>

#include "xprof/model/tables/table.h"

/* It names a column, or one of: section, level, name, unit; and of a table that is for one thread,
 * rank, hostname, process, thread, device, subdevice. */
struct csv_field {
	const char *name;
	const char *absent; /* for a row that lacks it */
	bool skips_zero;    /* a row in which it is zero is left out */
};

typedef ARRAY(struct csv_field) csv_field_list;

void csv_print(table_list tables, csv_field_list fields, FILE *stream);
/* The name, and each column that has one. */
csv_field_list csv_fields_of(const struct table_kind *kind);
