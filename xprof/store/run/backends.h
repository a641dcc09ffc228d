/* The backends that a run records or a report shows. */
#pragma once

#include "xprof/base/memory.h"

struct backend_choice {
	const char *name;  /* "cl" */
	const char *title; /* "OPENCL" */
	int level;	   /* backends of one level share a table */
};

typedef ARRAY(struct backend_choice) backend_list;

/* A backend that has no calls, and whose library loads the tool that a variable names. */
struct annotation_source {
	struct backend_choice backend;
	const char *variable;
};

extern const struct annotation_source annotation_sources[]; /* ends with zeros */

/* Those with calls come first, in the order of their indexes. */
backend_list backends_built(void);
backend_list backends_default(void);
/* Also one that is not built. */
bool backend_is_known(const char *name);
/* Parses the value of -b. A bad one ends iprof. */
backend_list backends_parse(const char *text, backend_list available);
const struct backend_choice *backends_find(backend_list list, const char *name);
/* Likewise, but the annotations of thapi.h are always shown. */
const struct backend_choice *backends_shown(backend_list shown, const char *name);
/* "cl,ze" */
const char *backends_names(backend_list list);
