/* -b, and the options that backends declare in their manifests. */
#pragma once

#include "xprof/store/run/backends.h"

/* Parses the value of -b. A bad one ends iprof. */
backend_list backends_parse(const char *text, backend_list available);

/* Stores the value of a backend's own option; a bad one ends iprof. False for other options. */
bool backend_settings_apply(uint32_t *settings, const char *option, const char *value);
/* "--option value" for one that needs device commands timed, or NULL. */
const char *backend_settings_needing_timing(uint32_t settings);
