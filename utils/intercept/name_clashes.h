/* Tells an API's function from another library's own function of the same name. */
#pragma once

#include "utils/intercept/backend.h"

/* True if the definition is in no runtime of the API, and stands in front of none. */
bool is_name_clash(const struct backend *backend, const char *name, const void *definition);
