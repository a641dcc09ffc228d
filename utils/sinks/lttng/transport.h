/* The LTTng-UST transport, whose libraries are opened only on request. */
#pragma once

#include "utils/record/backend.h"
#include "utils/sinks/lttng/add_on.h"

/* NULL unless it is in use. */
extern HIDDEN const struct lttng_add_on *lttng;

/* Call before a backend's first event, or with NULL the tracer's own, without the tracer's lock. */
void lttng_open_if_wanted(const struct backend *backend);
/* Counts the loss if LTTng does not take it. */
void lttng_emit(const struct lttng_record *record);
