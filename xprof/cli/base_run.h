#pragma once

#include "xprof/cli/options.h"

/* What --diff names, or NULL without that option. Ends iprof if it cannot be read. */
const struct snapshot *base_run_read(const struct options *options);
