/* Each thread's own counters, which it updates without a lock. */
#pragma once

#include "utils/format/counters.h"
#include "utils/record/backend.h"

struct thread_counters {
	struct thread_record *record;
	struct stream *stream;
	struct label_set *labels;
	/* For each backend a table by function, made when the thread first calls that backend.
	 * The rows of calls are followed by those of utils/device/call_traffic.h. */
	struct counter_row **call_rows[BACKEND_COUNT];
};

extern THREAD_LOCAL struct thread_counters thread_counters SHARED(thread_counters);

/* What a thread's stream of events goes through, under the tracer's lock. It starts as zeros. */
struct stream_hooks {
	size_t size;
	void (*thread_starts)(struct stream *stream);
	void (*thread_ends)(struct stream *stream);
	void (*in_child)(struct stream *stream); /* after a fork, for every thread's */
};

/* Set before the first record in a run that keeps events. Otherwise threads have no stream. */
extern HIDDEN const struct stream_hooks *thread_stream_hooks;

/* These return NULL when the counter file has no room. The first needs the tracer's lock. */
struct thread_record *thread_record(void);
struct counter_row *thread_add_call_row(const struct backend *backend, unsigned function);
struct counter_row *thread_add_traffic_row(const struct backend *backend, unsigned function)
	SHARED(thread_add_traffic_row);

/* At exit, for the threads that are still running. */
void threads_note_names(void);
