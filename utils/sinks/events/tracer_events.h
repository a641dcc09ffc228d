/* The toggle's and devices' events of utils/format/tracer_schema.json. */
#pragma once

#include "utils/format/counters.h"

/* What a command's event needs beyond its row. */
struct command_origin {
	const void *queue;
	uint64_t bytes;
	uint64_t stream;
	uint32_t vtid;
	enum command_kind kind;
	uint32_t path;	/* the id of its ranges, or 0 */
	uint32_t stack; /* its record, or 0 */
	enum host_memory host_memory;
};

/* Of a stack's record; 0 for 0. */
uint64_t stack_id_at(uint32_t stack);

void event_toggle(bool on);
/* The thread has left, without returning, all the calls that it was in. */
void event_calls_left(void);
/* Right before the call's entry. */
void event_stack(uint32_t stack);

/* These are for a run that keeps events, and need the tracer's lock. Names, device and shape are
 * the row's, so the tallies agree. */
void event_submit(const struct counter_row *row, struct command_origin *origin);
void event_withdraw(const struct counter_row *row);
void event_traffic(const struct counter_row *row, uint64_t bytes);
void event_command(const struct counter_row *row, const struct command_origin *origin,
		   uint64_t submit_ticks, uint64_t start_ticks, uint64_t duration_ns,
		   uint64_t busy_ns);
