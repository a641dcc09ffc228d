/* Follows each thread's calls, and hands the other events on. */
#include "xprof/model/spans/reader.h"

static NOT_INLINE void find_what_is_wanted(struct span_reader *reader)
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

enum role span_role(const struct span *call)
{
	unsigned char *known = &call->call.known_roles[call->call.function->index];

	if (!*known)
		*known = 1 + role_of(call->backend, call->name);
	return *known - 1;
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

/* Each call of the thread reuses these. */
static void prepare_calls(struct span_reader *reader, const struct thread_state *thread)
{
	reader->call.thread = &thread->thread;
	reader->call.pid = thread->thread.pid;
	reader->call.tid = thread->thread.tid;
}

/* `event` is the entry for an opening, the exit for a whole call, and otherwise NULL. */
static ALWAYS_INLINE void give_call(struct span_reader *reader, const struct open_call *call,
				    enum span_state state, const struct event *event, uint64_t end)
{
	struct span *span = &reader->call;

	span->state = state;
	span->start = call->start;
	span->end = end;
	span->backend = call->entry->backend;
	span->name = call->entry->function;
	span->stack = call->stack;
	span->arguments.event = event;
	span->arguments.next = state == SPAN_WHOLE ? FIELD_FAILED + 1 : 0;
	span->arguments.query = (struct query){ call->entry->query, call->query };
	span->call.function = call->entry;
	/* The low byte of the exit's first field. */
	span->call.failed = state == SPAN_WHOLE && event->payload[FIELD_FAILED];
	give(reader, span, SPAN_CALL, state == SPAN_OPENING);
}

/* Ends the calls that are nested deeper than `depth`, which have no exit. */
static NOT_INLINE void abandon_calls(struct span_reader *reader, struct thread_state *thread,
				     uint32_t depth, enum span_state state, uint64_t end)
{
	prepare_calls(reader, thread);
	while (thread->depth > depth)
		give_call(reader, &thread->calls[--thread->depth], state, NULL, end);
}

/* A trace may have very many threads and few of them nest, so each starts with room for one. */
static NOT_INLINE void make_room_for_call(struct thread_state *thread)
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

static ALWAYS_INLINE struct open_call call_of(struct thread_state *thread,
					      const struct event *entry)
{
	const struct field *query = entry->type->query;
	struct open_call call = { entry->type, entry->ticks, thread->next_stack,
				  query ? number_at(entry->payload + query->offset, query->size)
					: 0 };

	thread->next_stack = 0;
	return call;
}

static inline void push_call(struct thread_state *thread, struct open_call call)
{
	if (unlikely(thread->depth == thread->capacity))
		make_room_for_call(thread);
	thread->calls[thread->depth++] = call;
}

static ALWAYS_INLINE void enter_call(struct span_reader *reader, struct thread_state *thread,
				     const struct event *entry)
{
	struct open_call call = call_of(thread, entry);

	push_call(thread, call);
	give_call(reader, &call, SPAN_OPENING, entry, entry->ticks);
}

/* From 1. It is 0 if the entry is not there: it was lost, or made before a fork. */
static inline uint32_t depth_of_entry(const struct thread_state *thread, const struct event *exit)
{
	uint32_t depth = thread->depth;

	while (depth && thread->calls[depth - 1].entry->exit != exit->type)
		depth--;
	return depth;
}

static ALWAYS_INLINE void leave_call(struct span_reader *reader, struct thread_state *thread,
				     const struct event *exit)
{
	uint32_t depth = depth_of_entry(thread, exit);

	if (unlikely(!depth))
		return;
	if (unlikely(depth < thread->depth))
		abandon_calls(reader, thread, depth, SPAN_END_LOST, exit->ticks);
	thread->last_exit_ticks = exit->ticks;
	reader->call.call.is_nested = depth > 1;
	give_call(reader, &thread->calls[--thread->depth], SPAN_WHOLE, exit, exit->ticks);
}

static struct thread_state *thread_of(struct span_reader *reader, const struct event *event)
{
	struct thread_state *state = spans_thread(reader, event->stream, event->vpid, event->vtid);

	if (state->thread.tid != event->vtid) {
		abandon_calls(reader, state, 0, SPAN_UNFINISHED, state->last_ticks);
		state->thread.tid = event->vtid;
		state->thread.count++;
	}
	if (!state->first_ticks)
		state->first_ticks = event->ticks;
	prepare_calls(reader, state);
	return state;
}

static inline struct span span_at(const struct span_reader *reader, const struct event *event,
				  enum span_kind kind)
{
	/* A copy is several times as quick as the compiler's way of clearing. */
	struct span span = reader->blank;

	span.kind = kind;
	span.start = span.end = event->ticks;
	span.pid = event->vpid;
	span.tid = event->vtid;
	span.backend = event->type->backend;
	span.name = event->type->name;
	return span;
}

static NOT_INLINE void list_event(struct span_reader *reader, const struct thread_state *thread,
				  const struct event *event)
{
	struct span span = span_at(reader, event, SPAN_EVENT);

	span.start = span.end = event->order_ticks;
	span.arguments.event = event;
	if (event->type->class == CLASS_STACK)
		span.stack = event_number(event, STACK_STACK);
	if (thread && event->type->class == CLASS_EXIT) {
		uint32_t depth = depth_of_entry(thread, event);

		span.arguments.next = FIELD_FAILED + 1;
		if (depth)
			span.arguments.query =
				(struct query){ thread->calls[depth - 1].entry->query,
						thread->calls[depth - 1].query };
	}
	if (spans_filter_keeps(reader, event))
		spans_give(reader, &span);
}

static NOT_INLINE void add_tracepoint(struct span_reader *reader, const struct event *event)
{
	struct span span = span_at(reader, event, SPAN_TRACEPOINT);

	span.arguments.event = event;
	spans_give(reader, &span);
}

static NOT_INLINE void add_other_event(struct span_reader *reader, struct thread_state *thread,
				       const struct event *event)
{
	enum event_class class = event->type->class;
	struct span span = span_at(reader, event, SPAN_EVENT);

	span.thread = &thread->thread;
	if (class_names_backend(class)) {
		span.backend = event_text(event, FIELD_BACKEND);
		span.name = event_text(event, FIELD_NAME);
	}
	switch (class) {
	case CLASS_GAP:
	case CLASS_CALLS_LEFT:
		abandon_calls(reader, thread, 0, SPAN_END_LOST, event->ticks);
		break;
	case CLASS_STACK:
		thread->next_stack = event_number(event, STACK_STACK);
		break;
	case CLASS_SUBMIT:
		spans_add_submission(reader, event, &span);
		break;
	case CLASS_WITHDRAW:
		span.kind = SPAN_WITHDRAWAL;
		spans_give(reader, &span);
		break;
	case CLASS_TRAFFIC:
		spans_add_traffic(reader, event, &span);
		break;
	case CLASS_COMMAND:
		spans_add_command(reader, event, &span);
		break;
	case CLASS_ALLOCATE:
		spans_add_allocation(reader, event, &span);
		break;
	case CLASS_FREE:
		spans_add_free(reader, event, &span);
		break;
	case CLASS_BUILD:
		spans_add_build(reader, event, &span);
		break;
	case CLASS_DATA:
		spans_add_data(reader, event, &span);
		break;
	case CLASS_HASHING:
		span.kind = SPAN_HASH;
		span.start = event_number(event, HASHING_START_TIME);
		spans_give(reader, &span);
		break;
	case CLASS_MESSAGE_SEND:
	case CLASS_MESSAGE_RECEIVE:
	case CLASS_MESSAGE_CANCEL:
	case CLASS_MESSAGE_POST:
	case CLASS_MESSAGE_COLLECTIVE:
	case CLASS_MESSAGE_COMPLETE:
		spans_add_message(reader, thread, event, &span);
		break;
	case CLASS_MESSAGE_NUMBER:
		spans_number_message(reader, event);
		break;
	default:
		spans_add_annotation(reader, event, &span);
	}
}

static ALWAYS_INLINE void add_event(struct span_reader *reader, struct thread_state *thread,
				    const struct event *event)
{
	if (event->type->class == CLASS_ENTRY)
		enter_call(reader, thread, event);
	else if (event->type->class == CLASS_EXIT)
		leave_call(reader, thread, event);
	else
		add_other_event(reader, thread, event);
	thread->last_ticks = event->ticks;
}

static bool is_shown(const struct trace *trace, const struct event *event)
{
	const struct event_type *type = event->type;
	bool has_backend = class_names_backend(type->class) ||
			   (type->class >= CLASS_ALLOCATE && type->class <= CLASS_DATA);
	const char *backend = has_backend ? event_text(event, FIELD_BACKEND) : type->backend;

	return !backend[0] || backends_shown(trace->shown, backend);
}

static NOT_INLINE void add_each_event(struct span_reader *reader, struct event_batch *batch)
{
	const struct event *event = &batch->event;
	struct thread_state *thread = NULL;

	do {
		if (reader->hides_backends && !is_shown(reader->trace, event))
			continue;
		if (reader->next_sample.end < event->order_ticks)
			spans_give_samples_before(reader, event->order_ticks);
		if (reader->readings.next_ticks < event->order_ticks)
			spans_give_readings_before(reader, event->order_ticks);
		if (!thread && event->type->class != CLASS_TRACEPOINT)
			thread = thread_of(reader, event);

		enum window_verdict verdict = unlikely(reader->window)
						      ? spans_window_judge(reader, thread, event)
						      : WINDOW_KEEPS;

		if (reader->kinds & SPAN_BIT(SPAN_EVENT) &&
		    (verdict == WINDOW_KEEPS || verdict == WINDOW_ONLY_LISTS))
			list_event(reader, thread, event);
		if (verdict >= WINDOW_ONLY_LISTS)
			continue;
		if (thread)
			add_event(reader, thread, event);
		else
			add_tracepoint(reader, event);
	} while (event_batch_next(batch));
}

/* The same, where only whole calls are wanted. Most exits follow their entries at once, and such a
 * call need not be remembered. */
static void add_whole_calls(struct span_reader *reader, struct event_batch *batch)
{
	const struct event *event = &batch->event;
	struct thread_state *thread = thread_of(reader, event);

	for (bool has_event = true; has_event;) {
		if (event->type->class != CLASS_ENTRY) {
			add_event(reader, thread, event);
		} else {
			struct open_call call = call_of(thread, event);

			has_event = event_batch_next_likely(batch, call.entry->exit);
			if (unlikely(!has_event || event->type != call.entry->exit)) {
				push_call(thread, call);
				thread->last_ticks = call.start;
				continue;
			}
			reader->call.call.is_nested = thread->depth;
			give_call(reader, &call, SPAN_WHOLE, event, event->ticks);
			thread->last_ticks = event->ticks;
		}
		has_event = event_batch_next(batch);
	}
}

static bool add_events(struct event_batch *batch, void *context)
{
	struct span_reader *reader = context;

	if (reader->hides_backends || reader->window || reader->samples ||
	    reader->kinds & (SPAN_BIT(SPAN_EVENT) | COMMUNICATION_SPANS) ||
	    reader->openings & SPAN_BIT(SPAN_CALL) || batch->event.type->class == CLASS_TRACEPOINT)
		add_each_event(reader, batch);
	else
		add_whole_calls(reader, batch);
	return reader->kinds | reader->openings;
}

static void end_threads(struct span_reader *reader)
{
	uint64_t last_ticks = 0;

	FOR_EACH (state, reader->threads) {
		abandon_calls(reader, *state, 0, SPAN_UNFINISHED, (*state)->last_ticks);
		if ((*state)->last_ticks > last_ticks)
			last_ticks = (*state)->last_ticks;
	}
	spans_end_messages(reader);
	spans_end_allocations(reader, last_ticks);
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
	struct span_reader reader = {
		.trace = trace,
		.hides_backends = trace->shown.count < trace->run->description.backends.count,
		.threads_by_stream.value_size = sizeof(struct thread_state),
		.call.kind = SPAN_CALL,
		.call.call.known_roles = allocate(trace->schema.events.count),
	};

	for (size_t i = 0; i < count; i++)
		ARRAY_APPEND(reader.consumers, consumers[i]);
	find_what_is_wanted(&reader);
	spans_begin_annotations(&reader);
	spans_begin_samples(&reader);
	spans_begin_window(&reader);
	spans_begin_readings(&reader);

	const char *problem = trace_read(trace, add_events, &reader);

	spans_end_samples(&reader);
	spans_end_readings(&reader);
	spans_end_window(&reader);
	end_threads(&reader);
	return problem;
}
