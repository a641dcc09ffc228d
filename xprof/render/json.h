#pragma once

#include <jansson.h>

#include "xprof/model/tables/table.h"

/* Under its kind's name, and then under its level if it has one. */
void json_add_table(json_t *root, const struct table *table);
/* Under its kind's name, as an array of rows with their "name"; for names that may repeat. */
void json_add_list(json_t *object, const struct table *table);
/* Adds the units, prints one line, and releases the tree. */
void json_print(json_t *root, FILE *stream);

void json_set_number(json_t *object, const char *key, uint64_t value);
void json_set_text(json_t *object, const char *key, const char *value);
/* The member, which is made if it is not there. */
json_t *json_member(json_t *object, const char *key, json_t *(*make)(void));
