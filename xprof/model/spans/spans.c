/* Follows each thread's calls, and hands the other events on. */
#include "xprof/model/spans/reader.h"

static __attribute__((noinline)) void find_what_is_wanted(struct span_reader *reader)
{
	reader->kinds = reader->openings = 0;
	FOR_EACH (consumer, reader->consumers) {
		reader->kinds |= consumer->kinds;
		reader->openings |= consumer->openings;
	}
}

static inline void give(struct span_reader *reader, const struct span *span, enum span_kind kind,
			bool is_opening)
{
	struct span_consumer *consumer = reader->consumers.items;

	for (size_t left = reader->consumers.count; left; left--, consumer++) {
		if (!((is_opening ? consumer->openings : consumer->kinds) & SPAN_BIT(kind)) ||
		    consumer->take(consumer->state, span))
			continue;
		consumer->kinds = consumer->openings = 0;
		find_what_is_wanted(reader);
	}
}

void spans_give(struct span_reader *reader, const struct span *span)
{
	give(reader, span, span->kind, span->state == SPAN_OPENING);
}

void *span_states_extend(struct span_states *states, size_t number)
{
	while (states->all.count <= number)
		ARRAY_APPEND(states->all, allocate(states->size));
	return states->all.items[number];
}

struct thread_state *spans_thread(struct span_reader *reader, uint64_t stream, uint32_t pid,
				  uint32_t tid)
{
	struct thread_state *state = index_get_by_word(&reader->threads_by_stream, stream);

	if (!state->thread.count) {
		state->thread = (struct span_thread){ reader->threads.count, stream, pid, tid, 1 };
		ARRAY_APPEND(reader->threads, state);
	}
	return state;
}

/* `event` is the entry for an opening, the exit for a whole call, and otherwise NULL. */
static inline void give_call(struct span_reader *reader, const struct thread_state *thread,
			     const struct open_call *call, enum span_state state,
			     const struct event *event)
{
	struct span *span = &reader->call;

	span->state = state;
	span->start = call->start;
	span->end = thread->last_ticks;
	span->thread = &thread->thread;
	span->pid = thread->thread.pid;
	span->tid = thread->thread.tid;
	span->backend = call->entry->backend;
	span->name = call->entry->function;
	span->stack = call->stack;
	span->arguments.event = event;
	span->arguments.next = state == SPAN_WHOLE ? FIELD_FAILED + 1 : 0;
	span->arguments.query = call->query;
	span->call.function = call->entry;
	/* The low byte of the exit's first field. */
	span->call.failed = state == SPAN_WHOLE && event->payload[FIELD_FAILED];
	give(reader, span, SPAN_CALL, state == SPAN_OPENING);
}

/* Ends the calls that are nested deeper than `depth`, which have no exit. */
static void abandon_calls(struct span_reader *reader, struct thread_state *thread, uint32_t depth,
			  enum span_state state)
{
	while (thread->depth > depth)
		give_call(reader, thread, &thread->calls[--thread->depth], state, NULL);
}

/* A trace may have very many threads and few of them nest, so each starts with room for one. */
static __attribute__((noinline)) void make_room_for_call(struct thread_state *thread)
{
	const struct open_call *kept = thread->calls;

	if (thread->capacity < MAX_OPEN_CALLS) {
		thread->capacity = thread->capacity ? 2 * thread->capacity : 1;
		thread->calls = allocate(thread->capacity * sizeof(*kept));
	} else {
		kept++;
		thread->depth--;
	}
	if (thread->depth)
		memmove(thread->calls, kept, thread->depth * sizeof(*kept));
}

static inline void enter_call(struct span_reader *reader, struct thread_state *thread,
			      const struct event *entry)
{
	if (unlikely(thread->depth == thread->capacity))
		make_room_for_call(thread);

	struct open_call *call = &thread->calls[thread->depth++];
	const struct field *query = entry->type->query;

	call->entry = entry->type;
	call->start = entry->ticks;
	call->stack = thread->next_stack;
	call->query.names = query ? query->constants : NULL;
	if (query)
		call->query.value = (int64_t)number_at(entry->payload + query->offset, query->size);
	thread->next_stack = 0;
	if (reader->openings & SPAN_BIT(SPAN_CALL))
		give_call(reader, thread, call, SPAN_OPENING, entry);
}

/* From 1. It is 0 if the entry is not there: it was lost, or made before a fork. */
static inline uint32_t depth_of_entry(const struct thread_state *thread, const struct event *exit)
{
	uint32_t depth = thread->depth;

	while (depth && thread->calls[depth - 1].entry->id + 1 != exit->type->id)
		depth--;
	return depth;
}

static inline void leave_call(struct span_reader *reader, struct thread_state *thread,
			      const struct event *exit)
{
	uint32_t depth = depth_of_entry(thread, exit);

	if (unlikely(!depth))
		return;
	if (unlikely(depth < thread->depth))
		abandon_calls(reader, thread, depth, SPAN_END_LOST);
	give_call(reader, thread, &thread->calls[--thread->depth], SPAN_WHOLE, exit);
}

static __attribute__((noinline)) struct thread_state *switch_thread(struct span_reader *reader,
								    const struct event *event)
{
	struct thread_state *state = spans_thread(reader, event->stream, event->vpid, event->vtid);

	if (state->thread.tid != event->vtid) {
		abandon_calls(reader, state, 0, SPAN_UNFINISHED);
		state->thread.tid = event->vtid;
		state->thread.count++;
	}
	if (!state->first_ticks)
		state->first_ticks = event->ticks;
	return reader->latest_thread = state;
}

static inline struct thread_state *thread_of(struct span_reader *reader, const struct event *event)
{
	struct thread_state *state = reader->latest_thread;

	if (unlikely(!state || state->thread.stream != event->stream ||
		     state->thread.tid != event->vtid))
		state = switch_thread(reader, event);
	state->last_ticks = event->ticks;
	return state;
}

static struct span span_at(const struct event *event, enum span_kind kind)
{
	return (struct span){ .kind = kind,
			      .start = event->ticks,
			      .end = event->ticks,
			      .pid = event->vpid,
			      .tid = event->vtid,
			      .backend = event->type->backend,
			      .name = event->type->name };
}

static __attribute__((noinline)) void list_event(struct span_reader *reader,
						 const struct event *event)
{
	struct span span = span_at(event, SPAN_EVENT);

	span.start = span.end = event->order_ticks;
	span.arguments.event = event;
	if (event->type->class == CLASS_STACK)
		span.stack = event_number(event, STACK_STACK);
	if (event->type->class == CLASS_EXIT) {
		const struct thread_state *thread = thread_of(reader, event);
		uint32_t depth = depth_of_entry(thread, event);

		span.arguments.next = FIELD_FAILED + 1;
		if (depth)
			span.arguments.query = thread->calls[depth - 1].query;
	}
	if (spans_filter_keeps(reader, event))
		spans_give(reader, &span);
}

static __attribute__((noinline)) void add_other_event(struct span_reader *reader,
						      const struct event *event)
{
	enum event_class class = event->type->class;
	struct span span = span_at(event, SPAN_TRACEPOINT);

	if (class == CLASS_TRACEPOINT) {
		span.arguments.event = event;
		spans_give(reader, &span);
		return;
	}

	struct thread_state *thread = thread_of(reader, event);

	span.thread = &thread->thread;
	if (class_names_backend(class)) {
		span.backend = event_text(event, FIELD_BACKEND);
		span.name = event_text(event, FIELD_NAME);
	}
	switch (class) {
	case CLASS_GAP:
	case CLASS_CALLS_LEFT:
		abandon_calls(reader, thread, 0, SPAN_END_LOST);
		break;
	case CLASS_STACK:
		thread->next_stack = event_number(event, STACK_STACK);
		break;
	case CLASS_SUBMIT:
	case CLASS_WITHDRAW:
		span.kind = class == CLASS_SUBMIT ? SPAN_SUBMISSION : SPAN_WITHDRAWAL;
		spans_give(reader, &span);
		break;
	case CLASS_TRAFFIC:
		spans_add_traffic(reader, event, &span);
		break;
	case CLASS_COMMAND:
		spans_add_command(reader, event, &span);
		break;
	default:
		spans_add_annotation(reader, event, &span);
	}
}

static bool add_event(const struct event *event, void *context)
{
	struct span_reader *reader = context;

	if (unlikely(reader->next_sample.end < event->order_ticks))
		spans_give_samples_before(reader, event->order_ticks);
	if (reader->kinds & SPAN_BIT(SPAN_EVENT))
		list_event(reader, event);
	if (event->type->class == CLASS_ENTRY)
		enter_call(reader, thread_of(reader, event), event);
	else if (event->type->class == CLASS_EXIT)
		leave_call(reader, thread_of(reader, event), event);
	else
		add_other_event(reader, event);
	return reader->kinds | reader->openings;
}

static void end_threads(struct span_reader *reader)
{
	uint64_t last_ticks = 0;

	FOR_EACH (state, reader->threads) {
		abandon_calls(reader, *state, 0, SPAN_UNFINISHED);
		if ((*state)->last_ticks > last_ticks)
			last_ticks = (*state)->last_ticks;
	}
	spans_end_annotations(reader, last_ticks);
	FOR_EACH (state, reader->threads)
		spans_give(reader, &(struct span){ .kind = SPAN_THREAD,
						   .start = (*state)->first_ticks,
						   .end = (*state)->last_ticks,
						   .thread = &(*state)->thread,
						   .pid = (*state)->thread.pid,
						   .tid = (*state)->thread.tid,
						   .backend = "",
						   .name = "" });
}

const char *spans_read(const struct trace *trace, const struct span_consumer *consumers,
		       size_t count)
{
	struct span_reader reader = { .trace = trace,
				      .threads_by_stream.value_size = sizeof(struct thread_state),
				      .call.kind = SPAN_CALL };

	for (size_t i = 0; i < count; i++)
		ARRAY_APPEND(reader.consumers, consumers[i]);
	find_what_is_wanted(&reader);
	spans_begin_annotations(&reader);
	spans_begin_samples(&reader);

	const char *problem = trace_read(trace, add_event, &reader);

	spans_end_samples(&reader);
	end_threads(&reader);
	return problem ? problem : reader.problem;
}
