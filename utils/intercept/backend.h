/* Starting a backend, and finding its functions by name. */
#pragma once

#include "utils/record/backend.h"

/* Every binding is made after this, so wrappers need no check that the tracer has started. */
void backend_start(struct backend *backend);
/* The number of the first function whose name is not before this one. */
unsigned backend_seek_function(const struct backend *backend, const char *name);
/* The function's number, or -1. */
int backend_find_function(const struct backend *backend, const char *name);
/* The backend that wraps this name, or NULL. */
struct backend *backend_with(const char *name, unsigned *function);
