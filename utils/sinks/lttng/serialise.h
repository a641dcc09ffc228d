/* Turns a record into what LTTng's filters read and its ring buffers store. */
#pragma once

#include <lttng/ust-events.h>

#include "utils/sinks/lttng/add_on.h"
#include "utils/sinks/lttng/provider.h"

/* Each event starts with three numbers, and a field may have a capture and a length before it. */
#define MAX_PARTS(event) (3 + 3 * (size_t)(event)->field_count)

/* Bytes that go into the ring buffer in one write. */
struct piece {
	const char *data;
	size_t size;
	size_t alignment;
};

/* The caller provides the two arrays, of MAX_PARTS each. */
struct serialised {
	uint64_t *words; /* for filters: a number, a string's address, or a length and an address */
	struct piece *pieces;
	size_t word_count;
	size_t piece_count;
	size_t size; /* with padding */
};

void serialise(struct serialised *out, const struct provider_event *event,
	       const struct lttng_record *record);
/* To one session or trigger, if it is on and its filter agrees. */
void serialised_deliver(const struct lttng_ust_event_common *target,
			const struct serialised *serialised);
