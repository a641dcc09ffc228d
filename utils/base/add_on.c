#include "utils/base/add_on.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "utils/base/objects.h"

/* Threads that come here together each open it, which the dynamic linker makes safe. */
void *add_on_find(const char *file, const char *symbol)
{
	struct object tracer;
	char *path;

	if (!object_at(add_on_find, &tracer) ||
	    asprintf(&path, "%.*s%s", (int)(basename(tracer.path) - tracer.path), tracer.path,
		     file) < 0)
		return NULL;

	void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);

	free(path);
	return library ? libc_dlsym(library, symbol) : NULL;
}
