/* Copies a run from scratch to its directory, so that the copy can be read at any instant. */
#pragma once

#include <stdbool.h>

enum mirror_extent {
	MIRROR_FULL_PACKETS, /* which leave scratch, unless they are a ring's */
	MIRROR_SNAPSHOT,     /* also the counters, and the packets that are being written */
	MIRROR_ALL
};

/* These return an errno value, of the first failure. What was not copied stays in scratch. */
int mirror_open(const char *scratch, const char *run_directory, bool is_ring);
int mirror_update(enum mirror_extent extent);
