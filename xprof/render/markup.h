/* Puts a run's texts into HTML or SVG, so that they stay text. */
#pragma once

#include <stdio.h>

#include "xprof/base/json_files.h"

/* For an element's content or an attribute's value. */
void markup_write_text(const char *text, FILE *stream);
/* With control characters made visible, and shortened in the middle past `max_size` characters. */
json_t *markup_string(const char *text, long max_size);
json_t *markup_number(uint64_t value);
/* The tree as a script may hold it: ASCII, and with nothing that could end the element.
 * It releases the tree. */
const char *markup_json(json_t *root);

/* markup.js, which the other scripts build on. */
extern const char markup_script[];
