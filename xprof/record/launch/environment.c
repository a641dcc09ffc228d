#include "xprof/record/launch/environment.h"

#include <errno.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "utils/format/control.h"
#include "xprof/base/memory.h"
#include "xprof/base/paths.h"
#include "xprof/base/variables.h"

static const char *preloadable(const char *library)
{
	char path[PATH_MAX];

	if (!realpath(library, path) || access(path, R_OK))
		fail(EXIT_FAILURE, "cannot use '%s': %s; is iprof installed (make install)?",
		     library, strerror(errno));
	if (strpbrk(path, ":;$"))
		fail(EXIT_FAILURE,
		     "cannot preload '%s': the dynamic linker misreads ':', ';' and '$'", path);
	return keep_text(path);
}

static const char *library_of(const struct backend_choice *backend)
{
	return preloadable(
		path_installed(format_text(LIBRARIES_FROM_BINDIR "/libThapiBackend_%s.so",
					   backend_manifest(backend->name)->api)));
}

library_list environment_find_libraries(backend_list backends)
{
	library_list libraries = { 0 };
	const char *opened_by_api = NULL;

	ARRAY_APPEND(libraries,
		     preloadable(path_installed(LIBRARIES_FROM_BINDIR "/libThapiPreload.so")));
	FOR_EACH (backend, backends) {
		const struct manifest *manifest = backend_manifest(backend->name);
		const char *library = manifest->api ? library_of(backend) : NULL;

		/* Each library slows every process's start, so one that its API opens is left to
		 * that. */
		if (library && manifest->tool_variable)
			opened_by_api = library;
		else if (library && !manifest->is_loaded_late)
			ARRAY_APPEND(libraries, library);
	}
	/* The core alone would bring in the default backends. */
	if (libraries.count == 1 && opened_by_api)
		ARRAY_APPEND(libraries, opened_by_api);
	return libraries;
}

void environment_require_hasher(void)
{
	if (access(path_installed(LIBRARIES_FROM_BINDIR "/" HASHER_FILE), R_OK))
		fail(EXIT_USAGE,
		     "--hash-transfers: this iprof was built without xxHash (Debian: libxxhash-dev)");
}

static void prepend(const char *variable, const char *item)
{
	const char *old = getenv(variable);

	setenv(variable, old && old[0] ? format_text("%s:%s", item, old) : item, 1);
	debug("%s=%s", variable, getenv(variable));
}

/* An outer iprof has set those, and its libraries may be of another release. */
static bool is_of_a_tracer(const char *path)
{
	return !fnmatch("libThapi[A-Z]*.so", basename(path), 0);
}

/* `library` is NULL for a backend that is not chosen, which an outer iprof may have added. */
static void join_list(const char *variable, const char *separator, const char *library)
{
	char *rest = keep_text(getenv(variable) ?: "");
	const char *list = library ?: "";

	if (!library && !strstr(rest, "libThapi"))
		return;
	if (library && strpbrk(library, separator))
		fail(EXIT_FAILURE, "cannot name '%s' in %s, where '%s' ends a name", library,
		     variable, separator);
	while (rest) {
		const char *item = strsep(&rest, separator);

		if (item[0] && !is_of_a_tracer(item))
			list = join_text(list, separator, item);
	}
	setenv(variable, list, 1);
	debug("%s=%s", variable, list);
}

static void set_variables(const struct backend_choice *backend, bool is_chosen)
{
	for (const struct backend_variable *each = backend_manifest(backend->name)->variables;
	     each && each->name; each++)
		if (each->joined_by)
			join_list(each->name, each->joined_by,
				  is_chosen ? library_of(backend) : NULL);
		else if (is_chosen && (each->value || !variable_or(each->name, NULL)))
			setenv(each->name, each->value ?: each->fallback, 1);
}

void environment_inject(backend_list backends)
{
	backend_list built = backends_built();

	FOR_EACH (backend, built) {
		const char *variable = backend_manifest(backend->name)->tool_variable;
		const char *given = variable ? getenv(variable) : NULL;
		bool is_taken = given && given[0] && !is_of_a_tracer(given);

		set_variables(backend, backends_find(backends, backend->name));
		if (variable && backends_find(backends, backend->name) && is_taken)
			say("%s ranges are not recorded, since %s names another tool",
			    backend->title, variable);
		else if (variable && backends_find(backends, backend->name))
			setenv(variable, library_of(backend), 1);
		else if (given && is_of_a_tracer(given))
			unsetenv(variable);
	}
}

static void unload_outer_tracer(void)
{
	const char *given = getenv("LD_PRELOAD");
	char *rest = given && strstr(given, "libThapi") ? keep_text(given) : NULL;
	const char *kept = "";

	while (rest) {
		const char *item = strsep(&rest, ": ");

		if (item[0] && !is_of_a_tracer(item))
			kept = join_text(kept, ":", item);
		setenv("LD_PRELOAD", kept, 1);
	}
}

void environment_apply(library_list libraries, const char *run_directory)
{
	const char *core = libraries.items[0];

	/* A space separates the items of LD_PRELOAD, but not those of the search path. */
	if (strchr(core, ' '))
		prepend("LD_LIBRARY_PATH", copy_text(core, (size_t)(basename(core) - 1 - core)));
	unload_outer_tracer();
	FOR_EACH (library, libraries)
		prepend("LD_PRELOAD", strchr(*library, ' ') ? basename(*library) : *library);
	/* AddressSanitizer refuses to start unless it is the first library. */
	prepend("ASAN_OPTIONS", "verify_asan_link_order=0");
	setenv(RUN_DIRECTORY_VARIABLE, run_directory, 1);
	debug(RUN_DIRECTORY_VARIABLE "=%s", run_directory);
}
