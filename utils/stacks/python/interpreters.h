/* The CPython interpreters in this process: programs or libraries, however they were loaded. */
#pragma once

#include "utils/base/objects.h"
#include "utils/record/caveats.h"
#include "utils/stacks/python/layouts.h"

/* Never freed, so the list can be read without the lock. */
struct interpreter {
	struct interpreter *next;
	struct object object;
	bool is_gone;
	bool has_other_code; /* it was linked into a program or a library that is more than Python
			      */
	const struct python_layout *layout; /* NULL if its frames cannot be read */
	struct caveat why_unreadable;
	const void *code_type;
	/* None of these needs the GIL, or a running interpreter. */
	void *(*state_of_this_thread)(void);
	void *(*state_with_gil)(void);
	int (*is_finalizing)(void);
};

/* Looks for one that was loaded with the program. */
void interpreters_start(void);
/* For a file that is in a stack for the first time. */
void interpreters_examine(const struct object *object);
/* For one that was unloaded. */
void interpreters_forget(const struct object *object);

/* The one whose frames may be under these return addresses, and can be read; or NULL. It stays
 * loaded until the caller returns. */
const struct interpreter *interpreter_under(void *const *addresses, unsigned count);
