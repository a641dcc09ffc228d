/* Failed calls, by their status. */
#pragma once

#include <stdint.h>

#include "xprof/base/memory.h"

struct error {
	const char *name; /* of the status, as the API spells it */
	uint64_t calls;
	uint64_t time;
};

/* In the order of the names. */
typedef ARRAY(struct error) error_list;

/* The name is copied if it is new. */
void errors_add(error_list *errors, struct error error);
uint64_t errors_time(error_list errors);
