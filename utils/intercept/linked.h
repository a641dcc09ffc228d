/* Finds the real function behind a call that the dynamic linker sent to one of our exports. */
#pragma once

#include "utils/intercept/backend.h"

/* NULL if no runtime has the function. */
const struct binding *linked_resolve(struct backend *backend, unsigned function,
				     const void *caller);

/* The usual case, a runtime in the global scope, is settled once for all callers. */
static ALWAYS_INLINE bool linked_is_bound(const struct binding *binding)
{
	return likely(__atomic_load_n(&binding->real, __ATOMIC_ACQUIRE));
}

bool linked_bind_global(struct backend *backend, unsigned function);

/* What the caller's reference to the name would mean without the tracer; NULL if nothing. */
void *linked_definition(const char *name, const void *caller);
/* A loader has found this function in one of its drivers. */
void linked_note_driver(const void *function);
/* Needs the tracer's lock. */
void linked_forget_unloaded(void);
