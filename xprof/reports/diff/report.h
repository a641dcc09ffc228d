#pragma once

#include "xprof/base/json_files.h"
#include "xprof/model/compare/diff.h"

/* In the tally's shape, with each figure as [base, this]. */
json_t *diff_to_json(const struct diff *diff);
