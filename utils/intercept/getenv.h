/* For a backend whose manifest has `answered_variables`. */
#pragma once

#include "utils/base/compiler.h"

/* The backend defines this. It gives what getenv() is to return, or NULL for the real value.
 * `name` is the very pointer that the caller passed. */
EXPORTED const char *thapi_backend_answer(const char *name);

char *getenv_real_value(const char *name) SHARED(getenv_real_value);
