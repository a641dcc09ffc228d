/* Starting a backend, and finding its functions by name. */
#pragma once

#include "utils/base/objects.h"
#include "utils/record/backend.h"

/* Every binding is made after this, so wrappers need no check that the tracer has started. */
void backend_start(struct backend *backend);
/* The number of the first function whose name is not before this one. */
unsigned backend_seek_function(const struct backend *backend, const char *name)
	SHARED(backend_seek_function);
/* The function's number, or -1. */
int backend_find_function(const struct backend *backend, const char *name)
	SHARED(backend_find_function);
/* The backend that wraps this name, or NULL. */
struct backend *backend_with(const char *name, unsigned *function);
/* Whether the process has used a traced API that has a device. */
bool backends_trace_a_driver(void) SHARED(backends_trace_a_driver);
/* Whether it is in the code of the core or of a backend with wrappers. */
bool object_is_tracer(const void *address) SHARED(object_is_tracer);
