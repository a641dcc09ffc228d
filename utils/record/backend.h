/* What the generator tells the rest of the tracer about an API. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "generated/backend_list.h"
#include "utils/base/compiler.h"

/* A real function, and the library to ask for the others that belong with it. */
struct binding {
	void *real;
	struct runtime *runtime;
	unsigned function;
};

struct api_function {
	const char *name;
	/* The wrapper that linked calls reach,
	 * or NULL for an extension that loaders don't export. */
	void *exported;
	/* For APIs that look functions up by version; see `revisions` in docs/generator.md. */
	unsigned since;
	bool is_variant;
	bool is_minimal; /* --tracing-mode minimal keeps it, and --call-stacks takes its stack */
	bool returns;
};

/* The ways through a wrapper; see utils/intercept/wrapper.h. */
enum wrapper_path { PATH_GENERAL, PATH_PAUSED, PATH_TALLY, PATH_TRACE, PATH_NOTIFY };

struct backend {
	const char *name;
	const char *api;
	/* The names of the API's libraries, up to their first dot. It ends with NULL. */
	const char *const *runtime_libraries;
	const char *code_start, *code_end; /* of the backend's own library */
	/* How its functions' names start, and patterns for those that are not traced.
	 * Both end with NULL. */
	const char *const *prefixes;
	const char *const *excluded;
	unsigned index;
	bool has_device;	 /* its wrapped calls give work to one */
	unsigned function_count; /* 0 if its calls are reported, and not wrapped */
	/* The functions from here on are aliases of those before, in the same order. An alias has
	 * its own real function, and its binding has the other's number. */
	unsigned call_count;
	const struct api_function *functions; /* sorted by name */
	/* NULL, or the symbol version of the runtimes that the headers fit,
	 * and how the others' start. */
	const char *symbol_version;
	const char *symbol_version_prefix;

	/*
	 * For subscribers, as one text, which costs no relocations. Each function has 'r' if it
	 * returns a value and else 'v', an item for each parameter and that result, and ';'. An
	 * item is a digit for its kind, one for its size, and its name and its type, each ending
	 * with NUL.
	 */
	const char *signatures;
	unsigned signature_items; /* at most */

	const char *(*status_name)(int64_t status); /* NULL for one that the headers lack */

	const struct event_tables *events;

	/* A look-up hands out one of `bound_entries`, which has the binding in the same place. */
	struct binding (*bound)[BOUND_WRAPPERS];
	const char *bound_entries;
	/* The bindings of the exported wrappers, when the runtime is in the global scope. */
	struct binding *linked;
	struct name **interned_names;
	struct runtime *reporter; /* what reported calls are bound to; else NULL */

	/* Valid after backend_start(). */
	bool enabled;
	enum wrapper_path path; /* while recording is on; PATH_GENERAL unless enabled */
};

#define MAX_HELD_OBJECTS 4

/*
 * One copy of an API's library; a process may hold several. It is never freed. Once its library is
 * unloaded its functions are NULL, and it may be used again.
 */
struct runtime {
	struct runtime *next;
	struct backend *backend;
	struct binding *functions;
	const void *address; /* within its library; NULL if unloaded or the global scope's */
	/* Pending commands that will call it. While there are any, dlclose must not unload it. */
	unsigned users;
	void *held_objects[MAX_HELD_OBJECTS];
};

/* By index. Each is a library of its own, and NULL in a process that has not loaded it. */
extern HIDDEN struct backend *const backends[BACKEND_COUNT];
extern HIDDEN const char *const backend_names[BACKEND_COUNT];

/* One for which getenv() asks a backend, which is not loaded until then. */
struct answered_variable {
	const char *name; /* NULL ends the list */
	const char *backend;
	const char *library;
};

extern HIDDEN const struct answered_variable answered_variables[];
