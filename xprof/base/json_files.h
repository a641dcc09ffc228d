/* The JSON files of a run. They are parsed in bounded memory, whatever they hold. */
#pragma once

#include <jansson.h>

/* NULL, with `*problem` set, if it is malformed or too large. The tree is in the arena in use,
 * and is not to be released. */
json_t *json_parse_in_arena(const char *bytes, size_t size, const char **problem);
/* Likewise, but the caller releases it. */
json_t *json_parse(const char *bytes, size_t size, const char **problem);
/* Likewise for a whole file, which must not be of a newer format. */
json_t *json_read_description(const char *path, const char **problem);
/* Releases the tree. */
const char *json_description_text(json_t *root);
