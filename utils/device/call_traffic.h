/* Bytes that a call moves with no device command, such as a message's. No filter applies to them.
 */
#pragma once

#include "generated/own_event_writers.h"
#include "utils/record/row.h"
#include "utils/record/thread.h"
#include "utils/sinks/events/call_events.h"

/* It takes no lock once the thread has the row. `ticks` is the time of its event. */
static inline void call_traffic_count(const struct backend *backend, unsigned function,
				      uint64_t bytes, uint64_t ticks)
{
	struct counter_row **rows = thread_counters.call_rows[backend->index];
	struct counter_row *row = likely(rows) ? rows[backend->call_count + function] : NULL;

	if (unlikely(!row) && !(row = thread_add_traffic_row(backend, function)))
		return;
	row_add(row, bytes);
	if (session_keeps_events)
		call_event_commit(EVENT_BEGIN(traffic, .backend = backend->name,
					      .name = backend->functions[function].name,
					      .direction = DIRECTION_OTHER, .bytes = bytes),
				  ticks);
}
