/* Parses the JSON of a run, in bounded memory whatever it holds. */
#pragma once

#include <jansson.h>

/* NULL, with `*problem` set, if it is malformed or too large. The tree lives until iprof exits, and
 * is not to be released. */
json_t *json_parse_for_good(const char *bytes, size_t size, const char **problem);
/* Likewise, but the caller releases it. */
json_t *json_parse(const char *bytes, size_t size, const char **problem);
