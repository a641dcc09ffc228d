/* The parts of iprof that need libraries which are slow to load, or may be absent. */
#pragma once

#include <stdbool.h>

bool module_is_built(const char *name);
/* Returns the symbol of iprof_NAME.so, or NULL with a problem that names `needs`. */
const void *module_load(const char *name, const char *symbol, const char *needs,
			const char **problem);
/* Likewise, but a problem ends iprof. */
const void *module_require(const char *name, const char *symbol, const char *needs);
