/* JSON. A run's files are parsed in bounded memory, whatever they hold. */
#pragma once

#include <jansson.h>
#include <stdint.h>

/* NULL, with `*problem` set, if it is malformed or too large. The tree is in the arena in use,
 * and is not to be released. */
json_t *json_parse_in_arena(const char *bytes, size_t size, const char **problem);
/* Likewise, but the caller releases it. */
json_t *json_parse(const char *bytes, size_t size, const char **problem);
/* Likewise for a whole file, which must not be of a newer format. */
json_t *json_read_description(const char *path, const char **problem);
/* Releases the tree. */
const char *json_description_text(json_t *root);

void json_set_number(json_t *object, const char *key, uint64_t value);
void json_set_text(json_t *object, const char *key, const char *value);
void json_append_text(json_t *array, const char *value);
/* The member, which is made if it is not there. */
json_t *json_member(json_t *object, const char *key, json_t *(*make)(void));
/* A new object at the end of the array. */
json_t *json_new_entry(json_t *list);
