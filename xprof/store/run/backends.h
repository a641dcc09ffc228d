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

/* What backends/API/manifest.yaml says. */
struct manifest {
	struct backend_choice backend;
	const char *api;	    /* in the names of its files; NULL if it has none */
	const char *const *aliases; /* ends with NULL */
	/* For one without wrappers: the API's library loads the tool that this names. Else NULL. */
	const char *tool_variable;
	bool is_on_request;
	bool is_built;
};

/* Also of a backend that is not built. NULL for an unknown name. */
const struct manifest *backend_manifest(const char *name);
/* What to do about a finding of that rule, in the API's own terms; or NULL. */
const char *backend_fix(const char *backend, const char *rule);

/* Those with calls come first, in the order of their indexes. */
backend_list backends_built(void);
backend_list backends_default(void);
const struct backend_choice *backends_find(backend_list list, const char *name);
/* Likewise, but the annotations of thapi.h are always shown. */
const struct backend_choice *backends_shown(backend_list shown, const char *name);
/* With commas between them. */
const char *backends_names(backend_list list);
