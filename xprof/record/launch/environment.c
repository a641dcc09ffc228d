#include "xprof/record/launch/environment.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "utils/format/control.h"
#include "xprof/base/memory.h"
#include "xprof/base/paths.h"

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

library_list environment_find_libraries(backend_list backends)
{
	library_list libraries = { 0 };

	ARRAY_APPEND(libraries,
		     preloadable(path_installed(LIBRARIES_FROM_BINDIR "/libThapiPreload.so")));
	FOR_EACH (backend, backends) {
		const char *exports = path_installed(
			format_text(LIBRARIES_FROM_BINDIR "/libThapiExports_%s.so", backend->name));

		if (!access(exports, F_OK))
			ARRAY_APPEND(libraries, preloadable(exports));
	}
	return libraries;
}

static void prepend(const char *variable, const char *item)
{
	const char *old = getenv(variable);

	setenv(variable, old && old[0] ? format_text("%s:%s", item, old) : item, 1);
	debug("%s=%s", variable, getenv(variable));
}

static void preload(const char *library)
{
	const char *file_name = strrchr(library, '/') + 1;

	/* A space separates the items of LD_PRELOAD, but not those of the search path. */
	if (strchr(library, ' ')) {
		prepend("LD_LIBRARY_PATH", copy_text(library, (size_t)(file_name - 1 - library)));
		library = file_name;
	}
	prepend("LD_PRELOAD", library);
}

void environment_inject(const char *tracer, backend_list backends)
{
	for (const struct annotation_source *each = annotation_sources; each->backend.name;
	     each++) {
		const char *given = getenv(each->variable);

		if (!backends_find(backends, each->backend.name))
			continue;
		if (given && given[0] && strcmp(basename(given), basename(tracer)) != 0)
			say("%s ranges are not recorded, since %s names another tool",
			    each->backend.title, each->variable);
		else
			setenv(each->variable, tracer, 1);
	}
}

void environment_apply(library_list libraries, const char *run_directory)
{
	FOR_EACH (library, libraries)
		preload(*library);
	/* AddressSanitizer refuses to start unless it is the first library. */
	prepend("ASAN_OPTIONS", "verify_asan_link_order=0");
	setenv(RUN_DIRECTORY_VARIABLE, run_directory, 1);
	debug(RUN_DIRECTORY_VARIABLE "=%s", run_directory);
}
