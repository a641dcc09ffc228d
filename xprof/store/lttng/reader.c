/* Reads LTTng's trace through libbabeltrace2, into the payloads that our own recorder stores. */

#include <errno.h>
#include <glob.h>

#include "utils/format/pid_namespace.h"
#include "xprof/base/index.h"
#include "xprof/base/progress.h"
#include "xprof/store/lttng/fields.h"
#include "xprof/store/lttng/strays.h"
#include "xprof/store/lttng/user_events.h"

/* The members that every event starts with. */
enum { MEMBER_RUN, MEMBER_STREAM, MEMBER_TICKS, FIRST_FIELD };

struct reader {
	const struct trace *trace;
	event_visitor *visit;
	void *context;
	struct index types; /* by event class */
	struct index processes;
	const bt_component_class_source *source_class;
	const bt_component_class_filter *muxer_class;
	struct event_batch batch; /* of one event */
	struct buffer payload;
	struct progress progress;
	bool met_malformed_event;
	bool met_tracepoint;
};

/* Structures and lists of strings are sequences of bytes.
 * Returns the count of the field's elements. */
static uint32_t add_sequence(struct buffer *out, const struct field *field, const bt_field *member)
{
	uint64_t length =
		is_a(member, BT_FIELD_CLASS_TYPE_ARRAY) ? bt_field_array_get_length(member) : 0;
	bool is_bytes = field->kind == KIND_TEXT || field->kind == KIND_STRUCTURE ||
			field->kind == KIND_BYTES;
	uint32_t zeros = 0;

	for (uint64_t i = 0; i < length; i++) {
		uint64_t value =
			number_in(bt_field_array_borrow_element_field_by_index_const(member, i));

		add_number(out, value, is_bytes ? 1 : field->size);
		zeros += !value;
	}
	return field->size ? (uint32_t)(is_bytes ? length / field->size : length) : zeros;
}

static void add_pointee(struct buffer *out, const struct field *field, const bt_field *fields,
			uint64_t *next)
{
	uint64_t capture = number_in(member_at(fields, (*next)++));
	size_t count_at = out->size + 1;
	uint32_t count = capture == CAPTURE_WHOLE || capture == CAPTURE_CUT;

	add_number(out, capture, POINTER_HEAD_SIZE);
	if (field->kind != KIND_TEXT || field->shape != SHAPE_VALUE)
		count = add_sequence(out, field, member_at(fields, ++*next));
	else if (count)
		add_text(out, member_at(fields, *next));
	++*next;
	memcpy(out->bytes + count_at, &count, sizeof(count));
}

static const struct event_type *type_of(struct reader *reader, const bt_event *source)
{
	const bt_event_class *class = bt_event_borrow_class_const(source);
	const struct event_type **known = index_get_by_word(&reader->types, (uintptr_t) class);
	const char *name = bt_event_class_get_name(class);

	if (!*known && name)
		FOR_EACH (type, reader->trace->schema.events)
			if (!strcmp((*type)->name, name))
				*known = *type;
	if (!*known && name && reader->trace->run->description.lttng_events)
		*known = user_event_type(class);
	return *known;
}

/* The event has its type already. False if it does not fit that. */
static bool convert(struct reader *reader, const bt_event *source, struct event *event)
{
	const bt_field *fields = bt_event_borrow_payload_field_const(source);
	const bt_field *context = bt_event_borrow_common_context_field_const(source);
	struct buffer *out = &reader->payload;
	uint64_t next = FIRST_FIELD;

	if (!event->type)
		return false;
	event->stream = number_in(member_at(fields, MEMBER_STREAM));
	event->ticks = number_in(member_at(fields, MEMBER_TICKS));
	event->vpid = (uint32_t)number_in(member_at(context, 0));
	event->vtid = (uint32_t)number_in(member_at(context, 1));
	if (event->type->class != CLASS_TRACEPOINT && event->stream >> STREAM_PID_SHIFT)
		event->vpid = (uint32_t)(event->stream >> STREAM_PID_SHIFT);
	out->size = 0;
	FOR_EACH (field, event->type->fields) {
		if (event->type->class == CLASS_TRACEPOINT)
			user_event_add_field(out, field, member_at(fields, field->offset));
		else if (field->shape != SHAPE_PLAIN)
			add_pointee(out, field, fields, &next);
		else if (field->kind == KIND_TEXT)
			add_text(out, member_at(fields, next++));
		else
			add_number(out, number_in(member_at(fields, next++)), field->size);
	}
	event->payload = buffer_room(out, 1) - out->size;
	return event_decode(event, event->payload + out->size);
}

/* LTTng's buffers are shared by all of a user's processes, whose events may be of any release. */
static bool is_of_this_run(const struct reader *reader, const struct event_type *type,
			   const bt_event *source)
{
	const bt_field *context = bt_event_borrow_common_context_field_const(source);

	if (type && type->class == CLASS_TRACEPOINT)
		return index_find(&reader->processes,
				  INDEX_KEY(NULL, number_in(member_at(context, 0))));
	return number_in(member_at(bt_event_borrow_payload_field_const(source), MEMBER_RUN)) ==
	       reader->trace->clock.start.ns;
}

/* False ends the reading. */
static bool take(struct reader *reader, const bt_message *message)
{
	if (bt_message_get_type(message) != BT_MESSAGE_TYPE_EVENT)
		return true;

	const struct run_clock *clock = &reader->trace->clock;
	const bt_event *source = bt_message_event_borrow_event_const(message);
	struct event *event = &reader->batch.event;

	event->type = type_of(reader, source);
	if (!is_of_this_run(reader, event->type, source))
		return true;
	if (!convert(reader, source, event)) {
		reader->met_malformed_event = true;
		return true;
	}

	/* LTTng's clock is CLOCK_MONOTONIC. */
	uint64_t ns = bt_clock_snapshot_get_value(
			      bt_message_event_borrow_default_clock_snapshot_const(message)) -
		      clock->start.ns;

	event->order_ticks = run_clock_ticks(clock, ns);
	if (event->type->class == CLASS_TRACEPOINT) {
		event->ticks = event->order_ticks;
		event->stream = TRACEPOINT_STREAM | event->vtid;
		reader->met_tracepoint = true;
	}
	reader->progress.done = ns;
	progress_step(&reader->progress);
	return reader->visit(&reader->batch, reader->context);
}

static bt_graph_simple_sink_component_consume_func_status consume(bt_message_iterator *iterator,
								  void *reader)
{
	bt_message_array_const messages;
	uint64_t count;
	bool goes_on = true;
	bt_message_iterator_next_status status =
		bt_message_iterator_next(iterator, &messages, &count);

	if (status == BT_MESSAGE_ITERATOR_NEXT_STATUS_END)
		return BT_GRAPH_SIMPLE_SINK_COMPONENT_CONSUME_FUNC_STATUS_END;
	if (status != BT_MESSAGE_ITERATOR_NEXT_STATUS_OK)
		return BT_GRAPH_SIMPLE_SINK_COMPONENT_CONSUME_FUNC_STATUS_ERROR;
	for (uint64_t i = 0; i < count; i++) {
		goes_on = goes_on && take(reader, messages[i]);
		bt_message_put_ref(messages[i]);
	}
	return goes_on ? BT_GRAPH_SIMPLE_SINK_COMPONENT_CONSUME_FUNC_STATUS_OK
		       : BT_GRAPH_SIMPLE_SINK_COMPONENT_CONSUME_FUNC_STATUS_END;
}

/* source.ctf.fs -> filter.utils.muxer -> consume() */
static bool run_graph(bt_graph *graph, const bt_value *parameters, struct reader *reader)
{
	const bt_component_source *source;
	const bt_component_filter *muxer;
	const bt_component_sink *sink;

	if (bt_graph_add_source_component(graph, reader->source_class, "source", parameters,
					  BT_LOGGING_LEVEL_NONE, &source) ||
	    bt_graph_add_filter_component(graph, reader->muxer_class, "muxer", NULL,
					  BT_LOGGING_LEVEL_NONE, &muxer) ||
	    bt_graph_add_simple_sink_component(graph, "sink", NULL, consume, NULL, reader, &sink))
		return false;
	for (uint64_t i = 0; i < bt_component_source_get_output_port_count(source); i++)
		if (bt_graph_connect_ports(
			    graph, bt_component_source_borrow_output_port_by_index_const(source, i),
			    bt_component_filter_borrow_input_port_by_index_const(muxer, i), NULL))
			return false;
	return !bt_graph_connect_ports(
		       graph, bt_component_filter_borrow_output_port_by_index_const(muxer, 0),
		       bt_component_sink_borrow_input_port_by_index_const(sink, 0), NULL) &&
	       bt_graph_run(graph) == BT_GRAPH_RUN_STATUS_OK;
}

static void note_failure(struct run *run)
{
	const bt_error *error = bt_current_thread_take_error();

	run_note_damage(run, RUN_TRACE_DIRECTORY,
			error ? bt_error_cause_get_message(bt_error_borrow_cause_by_index(error, 0))
			      : "libbabeltrace2 failed");
	if (error)
		bt_error_release(error);
}

static void read_directory(const char *directory, struct reader *reader)
{
	bt_graph *graph = bt_graph_create(0);
	bt_value *parameters = bt_value_map_create();
	bt_value *inputs;

	reader->types = (struct index){ .value_size = sizeof(struct event_type *) };
	if (!graph || !parameters ||
	    bt_value_map_insert_empty_array_entry(parameters, "inputs", &inputs) ||
	    bt_value_array_append_string_element(inputs, directory) ||
	    !run_graph(graph, parameters, reader))
		note_failure(reader->trace->run);
	bt_value_put_ref(parameters);
	bt_graph_put_ref(graph);
}

/* Its path ends in uid/<number>/64-bit; with anything but a number there it is a copy. */
static void read_unless_stray(const char *directory, struct reader *reader)
{
	const char *user =
		basename(copy_text(directory, (size_t)(strrchr(directory, '/') - directory)));

	if (user[strspn(user, "0123456789")])
		return;

	const char *view = strays_hide(directory);

	if (!view) {
		run_note_damage(
			reader->trace->run, RUN_TRACE_DIRECTORY,
			format_text(
				"it has stray files, and TMPDIR takes no links to the others: %s",
				strerror(errno)));
		return;
	}
	read_directory(view, reader);
	strays_clean_up(directory, view);
}

static const char *as_pattern(const char *path)
{
	char *pattern = allocate(2 * strlen(path) + 1);

	for (char *at = pattern; *path; *at++ = *path++)
		if (strchr("*?[\\", *path))
			*at++ = '\\';
	return pattern;
}

static void read_run(struct reader *reader)
{
	struct run *run = reader->trace->run;
	const char *tracepoints = run->description.lttng_events;
	glob_t found;

	if (tracepoints)
		reader->processes = user_event_processes(run);
	reader->progress = progress_start_of("reading the trace", run->wall_ns);
	/* There is one directory, or none if no process made a call. */
	if (!glob(format_text("%s/" RUN_TRACE_DIRECTORY "/ust/uid/*/64-bit",
			      as_pattern(run->directory)),
		  0, NULL, &found)) {
		for (size_t i = 0; i < found.gl_pathc; i++)
			read_unless_stray(found.gl_pathv[i], reader);
		globfree(&found);
	} else if (run->counter_files && (run->started_backends || !tracepoints)) {
		run_note_damage(run, RUN_TRACE_DIRECTORY, "LTTng wrote no events there");
	}
	progress_finish(&reader->progress);
	if (tracepoints && !reader->met_tracepoint)
		say("--lttng-events '%s' matched no event", tracepoints);
	if (reader->met_malformed_event)
		run_note_damage(run, RUN_TRACE_DIRECTORY,
				"some events do not fit the run's schema");
}

/* NULL if it is not installed. */
static const bt_plugin *find_plugin(const char *name)
{
	const bt_plugin *plugin = NULL;

	if (bt_plugin_find(name, BT_TRUE, BT_FALSE, BT_TRUE, BT_TRUE, BT_FALSE, &plugin) ==
	    BT_PLUGIN_FIND_STATUS_OK)
		return plugin;
	bt_current_thread_clear_error();
	return NULL;
}

static const char *read_trace(const struct trace *trace, event_visitor *visit, void *context)
{
	bt_logging_set_global_level(BT_LOGGING_LEVEL_NONE);

	const bt_plugin *ctf = find_plugin("ctf");
	const bt_plugin *utils = find_plugin("utils");
	const char *missing = !ctf ? "ctf" : !utils ? "utils" : NULL;

	if (!missing)
		read_run(&(struct reader){
			.trace = trace,
			.visit = visit,
			.context = context,
			.source_class =
				bt_plugin_borrow_source_component_class_by_name_const(ctf, "fs"),
			.muxer_class = bt_plugin_borrow_filter_component_class_by_name_const(
				utils, "muxer") });
	bt_plugin_put_ref(ctf);
	bt_plugin_put_ref(utils);
	return missing ? format_text("libbabeltrace2 cannot find its '%s' plugin", missing) : NULL;
}

const struct lttng_reader iprof_lttng_reader = { read_trace };
