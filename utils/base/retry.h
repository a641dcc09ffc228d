/* Paces the tries of something that fails for now, such as writing to a full disk. */
#pragma once

#include <errno.h>
#include <stdbool.h>

#include "utils/base/clock.h"

/* A pause is this many times as long as the try before it, so failing costs 5% of the time. */
#define RETRY_PAUSE_FACTOR 20
#define RETRY_LONGEST_PAUSE_NS 100000000

/* Starts as zeros. The caller locks. */
struct retry {
	uint64_t began_ns;
	uint64_t next_ns; /* 0 unless the last try failed */
};

/* False during a pause. Otherwise retry_end() must follow. */
static inline bool retry_begin(struct retry *retry)
{
	retry->began_ns = clock_monotonic_ns();
	return retry->began_ns >= retry->next_ns;
}

/* `error` is 0 after a success. Descriptors may be free again at once, so that needs no pause. */
static inline void retry_end(struct retry *retry, int error)
{
	uint64_t now = clock_monotonic_ns();
	uint64_t pause = (now - retry->began_ns) * RETRY_PAUSE_FACTOR;

	if (pause > RETRY_LONGEST_PAUSE_NS)
		pause = RETRY_LONGEST_PAUSE_NS;
	retry->next_ns = !error || error == EMFILE || error == ENFILE ? 0 : now + pause;
}
