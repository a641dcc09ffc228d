/* The backends that a run records or a report shows. */
#pragma once

#include <stdint.h>

#include "xprof/base/memory.h"

struct backend_choice {
	const char *name;  /* for -b */
	const char *title; /* for headings */
	int level;	   /* backends of one level share a table */
};

typedef ARRAY(struct backend_choice) backend_list;

/* Of the program's environment. It has one of the three ways to be set. */
struct backend_variable {
	const char *name;
	const char *value;
	const char *fallback;  /* a value, unless it has one */
	const char *joined_by; /* it is a list, which the backend's library joins */
};

/* What backends/API/manifest.yaml says. */
struct manifest {
	struct backend_choice backend;
	const char *api;	    /* in the names of its files; NULL if it has none */
	const char *const *aliases; /* ends with NULL */
	/* For one without wrappers: the API's library loads the tool that this names. Else NULL. */
	const char *tool_variable;
	bool is_loaded_late; /* the tracer opens it when its API asks for a tool */
	bool is_on_request;
	bool is_built;
	bool is_layer; /* its calls are reported, and their work is also that of a backend below */
	const struct backend_variable *variables; /* up to one with no name; or NULL */
};

/* Also of a backend that is not built. NULL for an unknown name. */
const struct manifest *backend_manifest(const char *name);
/* What to do about a finding of that rule, in the API's own terms; or NULL. */
const char *backend_fix(const char *backend, const char *rule);
bool backend_is_layer(const char *name);
bool backends_have_layer_at(int level);

/* Those with calls come first, in the order of their indexes. */
backend_list backends_built(void);
backend_list backends_default(void);
const struct backend_choice *backends_find(backend_list list, const char *name);
/* Likewise, but the annotations of thapi.h are always shown. */
const struct backend_choice *backends_shown(backend_list shown, const char *name);
/* With commas between them. */
const char *backends_names(backend_list list);
