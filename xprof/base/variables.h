/* iprof's own environment. */
#pragma once

#include <stdlib.h>

/* An empty variable counts as one that is not set. */
static inline const char *variable_or(const char *name, const char *otherwise)
{
	const char *value = getenv(name);

	return value && value[0] ? value : otherwise;
}
