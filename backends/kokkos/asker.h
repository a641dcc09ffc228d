/* Who asks for Kokkos' variables, and what an answer would do to it. */
#pragma once

#include "utils/base/objects.h"

enum asker {
	ASKER_OTHER,   /* code that has no Kokkos in it */
	ASKER_UNFIT,   /* a Kokkos that cannot load a tool, or would fence around it */
	ASKER_UNKNOWN, /* the program beside its Kokkos, or a Kokkos that works in another way */
	ASKER_OLD_HAS_TOOL, /* 3.4 to 3.6, with a tool among its arguments; it refuses a second */
	ASKER_OLD,
	ASKER_NEW, /* from 3.7 on; a tool among its arguments goes before the variable's */
};

/* From within getenv(), whose argument is `name` and lies in `object`. */
enum asker asker_identify(const char *name, const struct object *object);
