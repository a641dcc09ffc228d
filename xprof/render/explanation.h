#pragma once

#include "xprof/base/json_files.h"
#include "xprof/model/explain/explanation.h"

/* The caller releases it. */
json_t *explanation_to_json(const struct explanation *explanation);
/* Its "waits" and its "job". */
void job_explanation_add_json(json_t *object, const struct job_explanation *job);
