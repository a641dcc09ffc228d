/* A file's debugging information: the functions at an address,
 * inlined ones too, with their lines. */
#pragma once

#include <elfutils/libdw.h>

#include "xprof/base/index.h"
#include "xprof/store/stacks/address_ranges.h"

#define MAX_INLINED 64

/* Starts as zeros, but for `dwarf`. */
struct source_lines {
	Dwarf *dwarf;
	bool is_indexed;
	address_ranges units;
	struct index functions; /* of each unit that was needed */
};

struct source_place {
	const char *function; /* mangled if it can be had so; or NULL */
	const char *file;     /* or NULL */
	unsigned line;
};

/* Fills `places`, outermost first, and returns how many there are. */
size_t source_lines_at(struct source_lines *lines, uint64_t address,
		       struct source_place places[MAX_INLINED]);
