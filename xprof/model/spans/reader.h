/* What the files that make spans share. */
#pragma once

#include <stdio.h>

#include "xprof/model/spans/spans.h"

struct open_call {
	const struct event_type *entry;
	uint64_t start;
	uint64_t stack;
	uint64_t query; /* the value of the entry's field of that name */
};

struct thread_state {
	struct span_thread thread;
	uint64_t first_ticks, last_ticks;
	uint64_t last_exit_ticks;
	uint64_t next_stack; /* from the event that comes before an entry */
	struct open_call *calls;
	uint32_t depth, capacity;
	uint64_t kept_calls; /* by a replay's window */
	bool last_call_is_kept;
};

struct readings {
	FILE *file; /* or NULL */
	struct stored_reading next;
	uint64_t next_ticks; /* UINT64_MAX if there is none */
	uint64_t count;
	struct sensor_progress *progress;
};

struct span_reader {
	const struct trace *trace;
	ARRAY(struct span_consumer) consumers;
	unsigned kinds, openings; /* what any of them still wants */
	bool hides_backends;

	struct index threads_by_stream;
	ARRAY(struct thread_state *) threads;
	struct span call;  /* reused, since clearing one takes longer than the rest of a call */
	struct span blank; /* all zeros */

	struct index kernel_verdicts, paths, range_depths, recordings_by_pid;
	ARRAY(struct span *) recordings;
	size_t path_count, slot_count;
	void *open_slots; /* a tsearch() tree */
	struct slot *free_slots;
	struct buffer domain;

	void *held_receives; /* a tsearch() tree */
	ARRAY(struct held_receive *) receives;
	struct held_receive *free_receives;

	struct open_allocations *allocations; /* NULL until it is needed */
	struct replay_window *window;	      /* or NULL */

	FILE *samples;
	struct span next_sample; /* its end is UINT64_MAX if there is none */
	uint64_t sample_count;
	struct readings readings;
};

static inline bool spans_are_wanted(const struct span_reader *reader, enum span_kind kind)
{
	return (reader->kinds | reader->openings) & SPAN_BIT(kind);
}

/* spans.c */

void spans_give(struct span_reader *reader, const struct span *span);
struct thread_state *spans_thread(struct span_reader *reader, uint64_t stream, uint32_t pid,
				  uint32_t tid);

/* Each of these takes an event, and a span that has the event's time and thread and any backend and
 * name. It completes the span and gives it. */

/* commands.c */

void spans_add_command(struct span_reader *reader, const struct event *event, struct span *span);
void spans_add_submission(struct span_reader *reader, const struct event *event, struct span *span);
void spans_add_traffic(struct span_reader *reader, const struct event *event, struct span *span);
/* False for device work that the filters of a replay leave out. */
bool spans_filter_keeps(struct span_reader *reader, const struct event *event);

void spans_add_build(struct span_reader *reader, const struct event *event, struct span *span);
void spans_add_data(struct span_reader *reader, const struct event *event, struct span *span);

/* memory.c */

void spans_add_allocation(struct span_reader *reader, const struct event *event, struct span *span);
void spans_add_free(struct span_reader *reader, const struct event *event, const struct span *at);
/* When a replay's window opens: those that the process made while it was closed. */
void spans_give_withheld_allocations(struct span_reader *reader, uint32_t pid, uint64_t ticks);
void spans_end_allocations(struct span_reader *reader, uint64_t last_ticks);

/* window.c */

/* What is hidden is not listed, and what is only listed gives no other span. */
enum window_verdict { WINDOW_KEEPS, WINDOW_HIDES, WINDOW_ONLY_LISTS, WINDOW_DROPS };

void spans_begin_window(struct span_reader *reader);
/* For each event, if there is a window. `thread` is NULL for the program's own tracepoints. */
enum window_verdict spans_window_judge(struct span_reader *reader, struct thread_state *thread,
				       const struct event *event);
/* For a time up to that of the latest event. Always true without a window. */
bool spans_window_has(struct span_reader *reader, uint32_t pid, uint64_t ticks);

struct window_part {
	uint64_t ticks, end;
};

/* How much of such a time the window has, and where that ends. There must be a window. */
struct window_part spans_window_part(const struct span_reader *reader, uint64_t start,
				     uint64_t end);
void spans_end_window(struct span_reader *reader);

/* annotations.c */

void spans_begin_annotations(struct span_reader *reader);
void spans_add_annotation(struct span_reader *reader, const struct event *event, struct span *span);
void spans_add_toggle(struct span_reader *reader, const struct span *at, bool is_on);
struct range_path *spans_path(struct span_reader *reader, uint32_t pid, uint64_t id);
void spans_end_annotations(struct span_reader *reader, uint64_t last_ticks);

/* messages.c */

void spans_add_message(struct span_reader *reader, const struct thread_state *thread,
		       const struct event *event, struct span *span);
void spans_number_message(struct span_reader *reader, const struct event *event);
void spans_end_messages(struct span_reader *reader);

/* readings.c */

/* With a window, they also make the run's totals anew. */
void spans_begin_readings(struct span_reader *reader);
void spans_give_readings_before(struct span_reader *reader, uint64_t ticks);
void spans_end_readings(struct span_reader *reader);

/* samples.c */

void spans_begin_samples(struct span_reader *reader);
void spans_give_samples_before(struct span_reader *reader, uint64_t ticks);
void spans_end_samples(struct span_reader *reader);
