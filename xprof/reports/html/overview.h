/* The page's small timeline: lanes of calls, commands and ranges, and values over time. */
#pragma once

#include "xprof/base/json_files.h"
#include "xprof/model/job/job_data.h"
#include "xprof/model/spans/spans.h"

struct overview *overview_create(const struct job_data *job);
struct span_consumer overview_begin_rank(struct overview *overview, const struct trace *trace);
/* With one part in `divisor` of its detail, which is lost for good. NULL if it has nothing. */
json_t *overview_to_json(struct overview *overview, size_t divisor, long name_size);
