/* Gives unfinished commands a short, fixed time to finish before they can no longer be timed. */
#pragma once

#include <stdbool.h>

#include "utils/base/compiler.h"

/* Polls until that returns true, or the time is up. */
void drain_until(bool (*is_done)(void *data), void *data) SHARED(drain_until);

/* For times that come from elsewhere than pending.c. `collect` returns whether all have come. */
struct drain_source {
	bool (*collect)(void);
	void (*give_up)(void);
};

/* There is room for one. */
void drain_set_source(const struct drain_source *source) SHARED(drain_set_source);

/* Call after each submission, without the tracer's lock. */
void drain_expect_work(void) SHARED(drain_expect_work);
/* At exit. */
void drain(void);
/* After the program's own destructors, and before those of its libraries. */
void drain_for_the_last_time(void);
