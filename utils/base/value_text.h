#pragma once

#include "headers/thapi/tracer.h"

#define VALUE_TEXT_SIZE 1024

/* Exact, and the same in every locale. What does not fit, or cannot be read, is marked. `size` is
 * 32 or more. */
void value_text(char *to, size_t size, const struct thapi_value *value);
