#pragma once

#include "xprof/store/run/description.h"
#include "xprof/store/trace/schema.h"

/* Writes or replaces the CTF metadata, which only other tools read. NULL, or what went wrong. */
const char *metadata_write(const struct schema *schema, const struct description *description,
			   const char *run_directory);
