#pragma once

#include "xprof/base/json_files.h"
#include "xprof/model/tables/table.h"

/* Under its kind's name, and then under its level if it has one. */
void json_add_table(json_t *root, const struct table *table);
/* Under its kind's name, as an array of rows with their "name"; for names that may repeat. */
void json_add_list(json_t *object, const struct table *table);
/* The cells of its total, as members of the object. */
void json_add_total(json_t *object, const struct table *table);
/* Adds the units, prints one line, and releases the tree. */
void json_print(json_t *root, FILE *stream);
