/* Looks for the program's own tool where a runtime would, and in the same order. */
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backends/omp/other_tool.h"
#include "utils/base/symbols.h"
#include "utils/intercept/backend.h"
#include "utils/intercept/rebinding.h"

#define STARTER "ompt_start_tool"

EXPORTED ompt_starter ompt_start_tool;

/* A definition that comes before ours, such as the executable's. */
static ompt_starter *earlier;

/* The first in load order, on one side of this library. dlsym() would miss a plugin's. */
static ompt_starter *definition(bool is_after_ours)
{
	ompt_starter *found = NULL;
	bool has_passed_ours = false;
	struct object object;

	for (unsigned i = 0;
	     !found && (is_after_ours || !has_passed_ours) && object_number(i, &object); i++)
		if (object_contains(&object, &earlier))
			has_passed_ours = true;
		else if (has_passed_ours == is_after_ours)
			found = symbol_in(&object, STARTER);
	return found;
}

__attribute__((constructor)) static void take_place_of_earlier_tool(void)
{
	int saved_errno = errno;

	if ((earlier = definition(false)))
		rebind_everywhere(STARTER, ompt_start_tool);
	errno = saved_errno;
}

/* A runtime's search path has its own directory, which ours lacks. */
static void *open_as_runtime(const char *name, const void *caller)
{
	void *library = dlopen(name, RTLD_LAZY);
	struct object runtime;
	char path[PATH_MAX];

	if (library || strchr(name, '/') || !object_at(caller, &runtime))
		return library;
	snprintf(path, sizeof(path), "%.*s%s", (int)(basename(runtime.path) - runtime.path),
		 runtime.path, name);
	return dlopen(path, RTLD_LAZY);
}

static struct ompt_tool *start_library(const char *name, unsigned version, const char *runtime,
				       const void *caller)
{
	void *library = open_as_runtime(name, caller);
	ompt_starter *start = library ? libc_dlsym(library, STARTER) : NULL;
	struct ompt_tool *tool = start && !object_is_tracer(start) ? start(version, runtime) : NULL;

	if (library && !tool)
		dlclose(library);
	return tool;
}

static struct ompt_tool *start_listed(unsigned version, const char *runtime, const void *caller)
{
	const char *rest = getenv("OMP_TOOL_LIBRARIES") ?: "";
	struct ompt_tool *tool = NULL;
	char name[PATH_MAX];

	for (size_t length; !tool && *(rest += strspn(rest, ":")); rest += length) {
		length = strcspn(rest, ":");
		snprintf(name, sizeof(name), "%.*s", (int)length, rest);
		tool = start_library(name, version, runtime, caller);
	}
	return tool;
}

struct ompt_tool *other_tool_start(unsigned version, const char *runtime, const void *caller)
{
	ompt_starter *linked = earlier ?: definition(true);

	/* The earlier one may be a static runtime's, which calls the next: ours, once more. */
	earlier = NULL;

	struct ompt_tool *tool = linked ? linked(version, runtime) : NULL;

	tool = tool ?: start_listed(version, runtime, caller);
	/* LLVM's last resort. Without it ThreadSanitizer reports races that are none. */
	if (!tool && libc_dlsym(RTLD_DEFAULT, "__tsan_init"))
		tool = start_library("libarcher.so", version, runtime, caller);
	dlerror();
	return tool;
}
