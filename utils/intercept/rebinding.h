/*
 * Corrects the references of newly loaded objects, where preloading alone binds them wrongly:
 *  - a weak one that nothing but the tracer defines becomes NULL;
 *  - one to another library's own function with an API's name goes straight there;
 *  - those of a library opened with RTLD_DEEPBIND, which go past the tracer, come to it.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "utils/base/objects.h"

/* What one dlopen, or the program's start, has loaded: the objects from `first_new` on. */
struct load {
	const struct object *objects;
	size_t count;
	size_t first_new;
	bool is_deep;
	size_t *scope; /* room for `count` numbers of objects */
};

void rebind(const struct load *load);
/* Binds the loaded objects' references to that name anew, whatever defines it. */
void rebind_everywhere(const char *name, void *target) SHARED(rebind_everywhere);

/* loads.c. From the constructor, and from dlsym for libraries that do not call __gmon_start__. */
void loads_start(void);
void loads_catch_up(void *handle);
/* After a dlclose, since the next library may get the same address. */
void loads_note_unloading(void);
