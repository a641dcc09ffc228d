/* What a trace says of its events: the schema for iprof, and CTF's metadata for other tools. Both
 * are put together from installed files, since parsing those would delay the application. */
#pragma once

#include "xprof/store/run/description.h"

typedef ARRAY(const char *) provider_list;

/* `backends` has a bit for each of this build's to include. NULL, or what went wrong. */
const char *metadata_write_schema(uint64_t backends, const char *run_directory);
const char *metadata_write(uint64_t backends, const struct description *description,
			   const char *run_directory);
/* What the events' names have before the colon. */
const char *metadata_list_providers(uint64_t backends, provider_list *providers);
