/* The host's side of the timeline: processes, calls and the toggle's regions. */
#include "xprof/reports/timeline/timeline.h"

#include "xprof/base/escape.h"
#include "xprof/reports/timeline/state.h"
#include "xprof/store/trace/values.h"

struct type_names {
	uint64_t function;
	uint64_t fields[MAX_FIELDS];
};

struct timeline_process *timeline_process(struct timeline *timeline, uint32_t pid)
{
	struct timeline_process *process = index_get_by_word(&timeline->processes, pid);
	uint32_t rank = timeline->trace->run->description.rank;

	/* Perfetto would take two hosts' processes of one id for one. */
	if (!process->track && timeline->host_track)
		process->track =
			perfetto_ordered_track(&timeline->writer, timeline->host_track,
					       format_text("Rank %u, process %u", rank, pid), rank);
	if (!process->track)
		process->track = perfetto_process_track(
			&timeline->writer, pid,
			format_text("%s, process",
				    escape_invalid(timeline->trace->run->description.hostname)));
	return process;
}

uint64_t timeline_thread_track(struct timeline *timeline, uint32_t pid, uint32_t tid)
{
	uint64_t *track = index_get_by_word(&timeline->thread_tracks, (uint64_t)pid << 32 | tid);

	if (!*track) {
		uint64_t process = timeline_process(timeline, pid)->track;
		const char *name = run_thread_name(timeline->trace->run, pid, tid);

		name = name ? name : "Host thread";
		*track = timeline->host_track
				 ? perfetto_track(&timeline->writer, process,
						  format_text("%s %u", name, tid))
				 : perfetto_thread_track(&timeline->writer, pid, tid, name);
	}
	return *track;
}

struct stack_argument timeline_stack(struct timeline *timeline, uint64_t id)
{
	if (!id)
		return (struct stack_argument){ 0, 0 };

	struct stack_argument *stack = index_get_by_word(&timeline->stacks, id);

	if (!stack->name) {
		stack->name = perfetto_name(&timeline->writer, "stack");
		stack->text = perfetto_shared_text(
			&timeline->writer,
			stack_text(stacks_find(timeline->trace->run->stacks, id), "\n"));
	}
	return *stack;
}

void timeline_add_stack(struct timeline *timeline, struct stack_argument stack)
{
	if (stack.name)
		perfetto_number(&timeline->writer, stack.name, ARGUMENT_SHARED_TEXT, stack.text);
}

struct thread_track *timeline_thread(struct timeline *timeline, const struct event *event)
{
	struct thread_track *thread = index_get_by_word(&timeline->threads, event->stream);

	if (!thread->track || thread->vtid != event->vtid) {
		thread->track = timeline_thread_track(timeline, event->vpid, event->vtid);
		thread->vtid = event->vtid;
		thread->open.count = 0;
	}
	return thread;
}

static const struct type_names *names_of(struct timeline *timeline, const struct event_type *type)
{
	struct type_names **names = &timeline->type_names[type->index];

	if (!*names) {
		*names = allocate(sizeof(**names));
		(*names)->function = perfetto_name(&timeline->writer, type->function);
		for (size_t i = 0; i < type->fields.count; i++)
			(*names)->fields[i] =
				perfetto_name(&timeline->writer, type->fields.items[i].name);
	}
	return *names;
}

void timeline_add_argument(struct timeline *timeline, uint64_t name, const struct field *field,
			   struct value value, const struct constant *query)
{
	bool is_number = field->shape <= SHAPE_VALUE && value.count == 1 && !field->constants;

	if (is_number && field->kind == KIND_SIGNED) {
		perfetto_number(&timeline->writer, name, ARGUMENT_SIGNED,
				(uint64_t)signed_at(value.data, field->size));
	} else if (is_number && (field->kind == KIND_UNSIGNED || field->kind == KIND_ADDRESS)) {
		perfetto_number(&timeline->writer, name,
				field->kind == KIND_ADDRESS ? ARGUMENT_POINTER : ARGUMENT_UNSIGNED,
				number_at(value.data, field->size));
	} else {
		timeline->text.size = 0;
		value_print(&timeline->text, timeline->trace, field, value, query);
		perfetto_text(&timeline->writer, name, &timeline->text);
	}
}

static void add_call(struct timeline *timeline, const struct event *event)
{
	const struct event_type *type = event->type;
	const struct type_names *names = names_of(timeline, type);
	struct thread_track *thread = timeline_thread(timeline, event);
	size_t depth = thread->open.count;
	struct stack_argument stack = timeline_stack(timeline, thread->open.next_stack);
	const struct constant *query = values_follow_call(timeline->trace, &thread->open, event);
	uint64_t ns = trace_ns(timeline->trace, event->ticks);
	bool is_entry = type->role == ROLE_ENTRY;

	if (!is_entry && depth == thread->open.count)
		return;
	/* Inner calls whose exits were lost end here too. */
	for (; !is_entry && depth > thread->open.count + 1; depth--) {
		perfetto_slice(&timeline->writer, SLICE_END, thread->track, ns, 0);
		perfetto_slice_done(&timeline->writer);
	}
	perfetto_slice(&timeline->writer, is_entry ? SLICE_BEGIN : SLICE_END, thread->track, ns,
		       is_entry ? names->function : 0);
	if (is_entry)
		timeline_add_stack(timeline, stack);
	if (is_entry && type->submits)
		perfetto_flow(&timeline->writer, FLOW_FROM,
			      timeline_flow(timeline, event->stream, event->ticks));
	for (size_t i = 0; i < type->fields.count; i++)
		if (value_is_shown(event, i))
			timeline_add_argument(timeline, names->fields[i], &type->fields.items[i],
					      event_value(event, i), query);
	perfetto_slice_done(&timeline->writer);
}

/* The exits of the calls that were open are lost, or never came. */
static void add_gap(struct timeline *timeline, const struct event *event)
{
	struct thread_track *thread = timeline_thread(timeline, event);

	for (; thread->open.count; thread->open.count--) {
		perfetto_slice(&timeline->writer, SLICE_END, thread->track,
			       trace_ns(timeline->trace, event->ticks), 0);
		perfetto_slice_done(&timeline->writer);
	}
}

static void add_toggle(struct timeline *timeline, const struct event *event)
{
	struct timeline_process *process = timeline_process(timeline, event->vpid);
	bool on = event->type->role == ROLE_TOGGLE_START;

	if (on == process->recording)
		return;
	if (!process->toggle_track)
		process->toggle_track = perfetto_track(&timeline->writer, process->track, "Toggle");
	process->recording = on;

	uint64_t name = on ? perfetto_name(&timeline->writer, "Recording") : 0;

	perfetto_slice(&timeline->writer, on ? SLICE_BEGIN : SLICE_END, process->toggle_track,
		       trace_ns(timeline->trace, event->ticks), name);
	perfetto_slice_done(&timeline->writer);
}

static bool add_event(const struct event *event, void *context)
{
	struct timeline *timeline = context;
	enum event_role role = event->type->role;

	if (role == ROLE_ENTRY || role == ROLE_EXIT)
		add_call(timeline, event);
	else if (role == ROLE_TOGGLE_START || role == ROLE_TOGGLE_STOP)
		add_toggle(timeline, event);
	else if (role == ROLE_GAP || role == ROLE_CALLS_LEFT)
		add_gap(timeline, event);
	else if (role == ROLE_STACK)
		timeline_thread(timeline, event)->open.next_stack =
			event_number(event, FIELD_STACK);
	else if (role == ROLE_COMMAND && trace_keeps(timeline->trace, event))
		timeline_add_command(timeline, event);
	else
		timeline_add_annotation(timeline, event);
	return buffer_drain(&timeline->writer.out, timeline->stream, false);
}

struct timeline *timeline_begin(FILE *stream)
{
	struct timeline *timeline = allocate(sizeof(*timeline));

	timeline->stream = stream;
	timeline->host_tracks.value_size = sizeof(uint64_t);
	perfetto_start(&timeline->writer);
	return timeline;
}

static void add_trace(struct timeline *timeline, const struct trace *trace, uint64_t host_track)
{
	*timeline = (struct timeline){
		.stream = timeline->stream,
		.writer = timeline->writer,
		.text = timeline->text,
		.host_tracks = timeline->host_tracks,
		.trace = trace,
		.host_track = host_track,
		.processes = { .value_size = sizeof(struct timeline_process) },
		.threads = { .value_size = sizeof(struct thread_track) },
		.thread_tracks = { .value_size = sizeof(uint64_t) },
		.stacks = { .value_size = sizeof(struct stack_argument) },
		.type_names = allocate(trace->schema.events.count * sizeof(struct type_names *)),
	};
	timeline_prepare_commands(timeline);
	timeline_prepare_annotations(timeline);
	trace_read(trace, add_event, timeline);
	timeline_add_samples(timeline);
}

void timeline_add_run(struct timeline *timeline, const struct trace *trace)
{
	add_trace(timeline, trace, 0);
}

void timeline_add_rank(struct timeline *timeline, const struct trace *trace, uint64_t start_ns)
{
	const char *host = escape_invalid(trace->run->description.hostname);
	uint64_t *track = index_get(&timeline->host_tracks, &(struct index_key){ .text = host });

	if (!*track)
		*track = perfetto_ordering_track(&timeline->writer, host);
	timeline->writer.start_ns = start_ns;
	add_trace(timeline, trace, *track);
}

void timeline_finish(struct timeline *timeline)
{
	buffer_drain(&timeline->writer.out, timeline->stream, true);
}
