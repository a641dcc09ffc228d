/* Answers dlsym for the names that the backends wrap, and for newer ones of their APIs. */
#include <dlfcn.h>
#include <errno.h>
#include <fnmatch.h>

#include "utils/intercept/bound.h"
#include "utils/intercept/linked.h"
#include "utils/intercept/name_clashes.h"
#include "utils/intercept/rebinding.h"
#include "utils/intercept/runtime.h"
#include "utils/intercept/symbol_versions.h"
#include "utils/intercept/unknown.h"
#include "utils/record/guard.h"
#include "utils/record/names.h"

typedef void *dlsym_function(void *handle, const char *name);

/* Called by dl_entries.S. */
HIDDEN dlsym_function *dlsym_route(void *handle, const char *name, const void *caller);

/* The C library's, or the hook of a library that was preloaded after the tracer. */
static UNSANITIZED dlsym_function *next_dlsym(void)
{
	static void *cache;

	return (dlsym_function *)next_definition_once(&cache, "dlsym");
}

/* Sets dlerror() when it finds nothing. */
static void *untraced_answer(void *handle, const char *name, const void *caller)
{
	void *found = handle == RTLD_NEXT ? next_definition(name) : next_dlsym()(handle, name);

	if (found && !object_is_tracer(found))
		return found;
	if (handle == RTLD_DEFAULT) {
		void *in_callers_scope = linked_definition(name, caller);

		return in_callers_scope ? in_callers_scope : next_definition(name);
	}
	return found ? next_definition(name) : NULL;
}

static void *traced_answer(struct backend *backend, unsigned function, void *real)
{
	const char *name = backend->functions[function].name;
	struct object object;

	if (is_name_clash(backend, name, real))
		return real;
	backend_start(backend);
	if (!backend->enabled || symbol_version_is_foreign(backend, real))
		return real;
	/* A loader that looks into its drivers. */
	if (guards[backend->index]) {
		linked_note_driver(real);
		return real;
	}
	if (!object_at(real, &object)) {
		name_note_gap(name, GAP_OTHER_NAMESPACE);
		return real;
	}
	/* Some libraries keep the function's pointer in a variable of the same name. */
	if (!object.address_is_code)
		return real;
	if (!linked_is_bound(&backend->linked[function]))
		linked_bind_global(backend, function);

	struct runtime *runtime = runtime_at(backend, real);

	return runtime ? bound_wrapper(runtime, function, real) : real;
}

static void *dlsym_of_wrapped_name(void *handle, const char *name)
{
	int saved_errno = errno;
	unsigned function = 0;
	struct backend *backend = backend_with(name, &function);
	void *found = untraced_answer(handle, name, __builtin_return_address(0));

	if (found) {
		found = traced_answer(backend, function, found);
		/* Our own failed look-ups must not show after one that succeeded. */
		dlerror();
	}
	errno = saved_errno;
	return found;
}

/* Without the C library's string functions, for the reason given in backend.c. */
static UNSANITIZED struct backend *backend_by_prefix(const char *name)
{
	for (unsigned i = 0; name && i < BACKEND_COUNT; i++)
		for (const char *const *prefix = backends[i] ? backends[i]->prefixes : NULL;
		     prefix && *prefix; prefix++) {
			size_t length = 0;

			while ((*prefix)[length] && (*prefix)[length] == name[length])
				length++;
			if (!(*prefix)[length] && name[length] >= 'A' && name[length] <= 'Z')
				return backends[i];
		}
	return NULL;
}

/* A name that looks like the API's is taken for one only in a library that has known ones too. */
static bool is_in_a_runtime(struct backend *backend, const void *function)
{
	struct object object;

	if (!object_at(function, &object) || !object.address_is_code)
		return false;

	const struct runtime *runtime = runtime_at(backend, function);

	for (unsigned i = 0; runtime && i < backend->function_count; i++)
		if (object_contains(&object, runtime->functions[i].real))
			return true;
	return false;
}

static bool is_excluded(const struct backend *backend, const char *name)
{
	for (const char *const *pattern = backend->excluded; *pattern; pattern++)
		if (!fnmatch(*pattern, name, 0))
			return true;
	return false;
}

static void *dlsym_of_unknown_name(void *handle, const char *name)
{
	struct backend *backend = backend_by_prefix(name);
	void *found = next_dlsym()(handle, name);
	int saved_errno = errno;

	if (!found || guards[backend->index] || is_excluded(backend, name))
		return found;
	backend_start(backend);
	if (backend->enabled && is_in_a_runtime(backend, found))
		found = unknown_function(name, found);
	dlerror();
	errno = saved_errno;
	return found;
}

UNSANITIZED dlsym_function *dlsym_route(void *handle, const char *name, const void *caller)
{
	unsigned function;

	loads_catch_up(handle);
	/* From the main program RTLD_NEXT meets our exports. From a library it is passed on. */
	if (backend_with(name, &function))
		return handle != RTLD_NEXT || object_is_main_program(caller) ? dlsym_of_wrapped_name
									     : next_dlsym();
	/* With a library's handle the answer does not depend on who asks. */
	if (handle != RTLD_NEXT && handle != RTLD_DEFAULT && backend_by_prefix(name))
		return dlsym_of_unknown_name;
	return next_dlsym();
}
