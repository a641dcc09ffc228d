/* The LTTng-UST transport, whose library is opened only on request. */
#pragma once

#include "utils/base/compiler.h"
#include "utils/lttng/add_on.h"

/* NULL unless it is in use. */
extern HIDDEN const struct lttng_add_on *lttng;

/* Call before the first event, without the tracer's lock. */
void lttng_open_if_wanted(void);
