#include "xprof/model/spans/from_events.h"

#include "xprof/base/escape.h"
#include "xprof/model/spans/event_counter.h"
#include "xprof/store/run/names.h"

#define GROUP_SIZE 32

static inline struct measure **calls_of(struct stream *stream, const struct event_type *type)
{
	struct measure ***group = &stream->calls[type->index / GROUP_SIZE];

	if (unlikely(!*group))
		*group = allocate(GROUP_SIZE * sizeof(struct measure *));
	return &(*group)[type->index % GROUP_SIZE];
}

struct stream *stream_with(struct counter *counter, uint64_t id, uint32_t vpid, uint32_t vtid)
{
	struct stream *stream = index_get_by_word(&counter->streams, id);

	if (stream->calls)
		return stream;

	struct run *run = counter->trace->run;
	struct process *process = index_get_by_word(&counter->processes, vpid);

	if (!process->hostname) {
		*process = (struct process){ .hostname = run->description.hostname,
					     .pid = vpid,
					     .rank = run->description.rank,
					     .exited = true };
		ARRAY_APPEND(run->processes, process);
	}
	stream->thread = (struct thread){ .process = process, .tid = vtid, .count = 1 };
	stream->last_vtid = vtid;
	stream->calls = allocate((counter->trace->schema.events.count / GROUP_SIZE + 1) *
				 sizeof(struct measure **));
	ARRAY_APPEND(counter->all_streams, stream);
	return stream;
}

static inline void add_call(struct measure *measure, const struct open_call *call,
			    const struct event *exit)
{
	/* The low byte of its first field. */
	if (exit->payload[FIELD_FAILED]) {
		measure->statistics.calls++;
		measure->statistics.errors++;
		count_error(measure, exit, exit->ticks - call->ticks);
	} else {
		statistics_add(&measure->statistics, exit->ticks - call->ticks);
	}
}

static void count_caller(struct counter *counter, const struct measure *row, uint64_t stack,
			 uint64_t time)
{
	if (!stack)
		return;

	struct caller *caller = index_get(&counter->callers,
					  &(struct index_key){ { (uintptr_t)row, stack }, NULL });

	if (!caller->name) {
		*caller = (struct caller){ row->section, row->backend, row->name, stack, 0, 0 };
		ARRAY_APPEND(counter->all_callers, caller);
	}
	caller->calls++;
	caller->total += time;
}

static void count_call(struct counter *counter, struct stream *stream, const struct event *exit)
{
	const struct open_call *call = calls_leave(&stream->open, exit);

	if (!call)
		return;

	struct measure **measure = calls_of(stream, call->type);

	if (!*measure) {
		*measure = allocate(sizeof(**measure));
		**measure = (struct measure){ .section = SECTION_HOST,
					      .backend = call->type->backend,
					      .name = call->type->function,
					      .thread = &stream->thread };
		ARRAY_APPEND(counter->measures, *measure);
	}
	add_call(*measure, call, exit);
	count_caller(counter, *measure, call->stack,
		     exit->payload[FIELD_FAILED] ? 0 : exit->ticks - call->ticks);
}

/* `like` has all but the names, which are the event's. */
static struct measure *row_like(struct counter *counter, const struct event *event,
				struct measure like, const struct launch_shape *shape)
{
	const char *backend = event_text(event, FIELD_BACKEND);
	const char *name = event_text(event, FIELD_NAME);
	struct index_key key = {
		{ like.section, (uintptr_t)like.thread, (uintptr_t)like.device, like.direction,
		  (uintptr_t)backends_find(counter->trace->shown, backend), shape != NULL },
		name
	};

	if (shape)
		memcpy(key.words + 6, shape, sizeof(*shape));

	struct measure *measure = index_get(&counter->rows, &key);

	if (!measure->name) {
		*measure = like;
		measure->backend = keep_text(backend);
		measure->name = name_for_report(name);
		measure->shape =
			shape ? memcpy(allocate(sizeof(*shape)), shape, sizeof(*shape)) : NULL;
		ARRAY_APPEND(counter->measures, measure);
	}
	return measure;
}

/* Submissions that no command has answered. A graph's commands have other names than its own. */
static uint64_t *untimed_of(struct counter *counter, const struct event *event,
			    const struct stream *stream)
{
	const char *backend = event_text(event, FIELD_BACKEND);
	struct measure *measure =
		index_get(&counter->untimed, &(struct index_key){ { event->vpid }, backend });

	if (!measure->name) {
		*measure = (struct measure){ .section = SECTION_DEVICE,
					     .backend = keep_text(backend),
					     .name = "",
					     .thread = &stream->thread };
		ARRAY_APPEND(counter->measures, measure);
	}
	return &measure->untimed;
}

static struct device *device_of(struct counter *counter, const struct event *command,
				const struct process *process)
{
	const char *name = event_text(command, COMMAND_DEVICE_NAME);
	uint64_t handle = event_number(command, COMMAND_DEVICE);
	uint64_t subdevice = event_number(command, COMMAND_SUBDEVICE);
	struct device *device =
		index_get(&counter->devices,
			  &(struct index_key){ { process->pid, handle, subdevice }, name });

	if (!device->name) {
		*device = (struct device){ process, escape_invalid(keep_text(name)),
					   handle,  subdevice,
					   0,	    false };
		ARRAY_APPEND(counter->trace->run->devices, device);
	}
	return device;
}

static void count_command(struct counter *counter, const struct event *event)
{
	struct stream *submitter =
		stream_with(counter, event_number(event, COMMAND_STREAM), event->vpid,
			    (uint32_t)event_number(event, COMMAND_VTID));
	struct device *device = device_of(counter, event, submitter->thread.process);
	uint64_t *untimed = untimed_of(counter, event, submitter);
	uint64_t duration = event_number(event, COMMAND_DURATION);
	uint64_t busy = event_number(event, COMMAND_BUSY);
	bool is_filtered = counter->trace->run->replay_filter;
	struct launch_shape shape;

	*untimed -= *untimed > 0;
	/* What a command overlapped may be filtered out,
	 * so then only its whole length is sure to do. */
	device->busy_is_upper_bound |= is_filtered && busy != duration;
	if (!trace_keeps(counter->trace, event))
		return;
	for (size_t i = 0; i < 3; i++) {
		shape.global[i] = event_number(event, COMMAND_SHAPE + i);
		shape.local[i] = event_number(event, COMMAND_SHAPE + 3 + i);
	}

	struct measure like = { .section = SECTION_DEVICE,
				.thread = &submitter->thread,
				.device = device };
	struct measure *row = row_like(counter, event, like,
				       event_number(event, COMMAND_HAS_SHAPE) ? &shape : NULL);

	statistics_add(&row->statistics, duration);
	count_caller(counter, row, event_command_stack(event), duration);
	device->busy_ns += is_filtered ? duration : busy;
	count_in_ranges(counter, event);
}

static void count_traffic(struct counter *counter, const struct stream *stream,
			  const struct event *event)
{
	struct measure like = { .section = SECTION_TRAFFIC,
				.thread = &stream->thread,
				.direction =
					event_number(event, TRAFFIC_DIRECTION) % DIRECTION_COUNT };

	if (trace_keeps(counter->trace, event))
		statistics_add(&row_like(counter, event, like, NULL)->statistics,
			       event_number(event, TRAFFIC_BYTES));
}

__attribute__((noinline)) static bool count_any_event(struct counter *counter,
						      const struct event *event)
{
	if (event->type->role == ROLE_USERS)
		return true;

	struct stream *stream = stream_with(counter, event->stream, event->vpid, event->vtid);

	/* The short way in count_event() knows no stacks. */
	counter->latest = counter->trace->run->description.call_stacks ? NULL : stream;
	counter->latest_id = event->stream;
	if (stream->last_vtid != event->vtid) {
		stream->last_vtid = event->vtid;
		stream->thread.tid = 0;
		stream->thread.count++;
	}
	switch (event->type->role) {
	case ROLE_ENTRY:
		calls_enter(&stream->open, event);
		break;
	case ROLE_EXIT:
		count_call(counter, stream, event);
		break;
	case ROLE_GAP:
	case ROLE_CALLS_LEFT:
		stream->open.count = 0;
		break;
	case ROLE_STACK:
		stream->open.next_stack = event_number(event, FIELD_STACK);
		break;
	case ROLE_SUBMIT:
		++*untimed_of(counter, event, stream);
		break;
	case ROLE_WITHDRAW:
		*untimed_of(counter, event, stream) -= *untimed_of(counter, event, stream) > 0;
		break;
	case ROLE_TRAFFIC:
		count_traffic(counter, stream, event);
		break;
	case ROLE_COMMAND:
		count_command(counter, event);
		break;
	default:
		if (role_names_backend(event->type->role))
			count_annotation(counter, stream, event);
	}
	return true;
}

/* Most events are the entry or exit of a call that is not nested,
 * in the stream of the event before. */
static bool count_event(const struct event *event, void *context)
{
	struct counter *counter = context;
	struct stream *stream = counter->latest;

	if (!stream || counter->latest_id != event->stream || stream->last_vtid != event->vtid ||
	    !stream->open.calls)
		return count_any_event(counter, event);

	struct open_call *call = stream->open.calls;

	if (event->type->role == ROLE_ENTRY && stream->open.count == 0) {
		call->type = event->type;
		call->ticks = event->ticks;
		stream->open.count = 1;
		return true;
	}
	if (event->type->role != ROLE_EXIT || stream->open.count != 1 ||
	    call->type->id + 1 != event->type->id || !*calls_of(stream, call->type))
		return count_any_event(counter, event);
	add_call(*calls_of(stream, call->type), call, event);
	stream->open.count = 0;
	return true;
}

/* Events do not tell apart the programs that one process executes, so the last one counts. */
static void take_processes(struct counter *counter)
{
	FOR_EACH (each, counter->counted->processes) {
		struct process *process = index_get_by_word(&counter->processes, (*each)->pid);

		if (!process->hostname)
			ARRAY_APPEND(counter->trace->run->processes, process);
		*process = **each;
	}
}

/* Format 1's counters have no statuses, and the two tallies must agree. */
static void finish_errors(struct measure *measure, const struct trace *trace)
{
	if (trace->run->description.format == 1)
		measure->errors.count = 0;
	FOR_EACH (error, measure->errors)
		error->time = ticks_to_ns(error->time, trace->ns_per_tick);
}

static void find_unfinished_call(struct stream *stream, const struct trace *trace)
{
	const struct run *run = trace->run;

	/* After a loss an entry without an exit proves nothing. */
	if (!stream->open.count || run->lost_records || run->description.discarded_events ||
	    run->damage.count)
		return;

	const struct open_call *call = &stream->open.calls[stream->open.count - 1];

	stream->thread.unfinished_call = call->type->function;
	stream->thread.call_start_ns =
		run->description.clock.start.ns + trace_ns(trace, call->ticks);
	stream->thread.latest_tid = stream->last_vtid;
}

void measure_from_events(const struct trace *trace, const struct run *counted)
{
	struct counter counter = {
		.streams = { .value_size = sizeof(struct stream) },
		.processes = { .value_size = sizeof(struct process) },
		.devices = { .value_size = sizeof(struct device) },
		.rows = { .value_size = sizeof(struct measure) },
		.untimed = { .value_size = sizeof(struct measure) },
		.callers = { .value_size = sizeof(struct caller) },
	};

	counter.trace = trace;
	counter.counted = counted;
	take_processes(&counter);
	counter_prepare_ranges(&counter);
	trace_read(trace, count_event, &counter);
	counter_finish_ranges(&counter);
	FOR_EACH (measure, counter.measures) {
		if ((*measure)->section == SECTION_HOST || (*measure)->section == SECTION_RANGES)
			statistics_from_ticks(&(*measure)->statistics, trace->ns_per_tick);
		finish_errors(*measure, trace);
		ARRAY_APPEND(trace->run->measures, **measure);
	}
	FOR_EACH (caller, counter.all_callers) {
		if ((*caller)->section == SECTION_HOST)
			(*caller)->total = ticks_to_ns((*caller)->total, trace->ns_per_tick);
		ARRAY_APPEND(trace->run->callers, **caller);
	}
	FOR_EACH (stream, counter.all_streams) {
		find_unfinished_call(*stream, trace);
		ARRAY_APPEND(trace->run->threads, &(*stream)->thread);
	}
}
