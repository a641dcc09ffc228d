#pragma once

#include "backends/sycl/xpti.h"

/* They last as long as the process, and have no address in them. */
struct task_name {
	const char *name;  /* "Saxpy", or "memcpy" */
	const char *label; /* "Saxpy (app.cpp:42)" */
	size_t label_length;
};

/* `given` is the runtime's name for the task. Never NULL. */
const struct task_name *task_name_of(const char *given, const struct source_place *place);
