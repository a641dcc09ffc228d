/* What the preloaded library asks of libThapiLttng.so, which it opens only for --transport lttng.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define LTTNG_ADD_ON_FILE "libThapiLttng.so"
#define LTTNG_ADD_ON_SYMBOL "thapi_lttng_add_on"

/* An event as our own recorder would store it. */
struct lttng_record {
	uint64_t run;
	uint64_t stream;
	uint64_t ticks;
	unsigned id;
	const char *payload;
};

struct lttng_add_on {
	/* False if no session takes the event: the process may not have reached the daemon. */
	bool (*emit)(const struct lttng_record *record);
	void (*before_fork)(void);
	void (*after_fork_in_parent)(void);
	void (*after_fork_in_child)(void);
};
