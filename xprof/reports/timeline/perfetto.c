#include "xprof/reports/timeline/perfetto.h"

/* Field numbers, from perfetto_trace.proto. */
enum { TRACE_PACKET = 1 };
enum {
	PACKET_TIMESTAMP = 8,
	PACKET_SEQUENCE = 10,
	PACKET_EVENT = 11,
	PACKET_INTERNED = 12,
	PACKET_FLAGS = 13,
	PACKET_TRACK = 60
};
enum { STATE_CLEARED = 1, NEEDS_STATE = 2 };
enum {
	INTERNED_CATEGORY = 1,
	INTERNED_EVENT_NAME = 2,
	INTERNED_ARGUMENT_NAME = 3,
	INTERNED_ARGUMENT_TEXT = 29
};
enum { NAME_ID = 1, NAME_TEXT = 2 };
enum {
	TRACK_ID = 1,
	TRACK_NAME = 2,
	TRACK_PROCESS = 3,
	TRACK_THREAD = 4,
	TRACK_PARENT = 5,
	TRACK_COUNTER = 8,
	TRACK_PLACE = 12,
	TRACK_ORDER_OF_PROCESSES = 19
};
enum { ORDER_BY_PLACE = 1 };
enum { PROCESS_PID = 1, PROCESS_NAME = 6 };
enum { THREAD_PID = 1, THREAD_TID = 2, THREAD_NAME = 5 };
enum {
	EVENT_CATEGORY = 3,
	EVENT_ARGUMENT = 4,
	EVENT_TYPE = 9,
	EVENT_NAME = 10,
	EVENT_TRACK = 11,
	EVENT_COUNTER = 44
};
enum { ARGUMENT_NAME = 1 };

static void begin_packet(struct perfetto *writer, unsigned flags)
{
	writer->packet_start = proto_begin(&writer->out, TRACE_PACKET);
	proto_number(&writer->out, PACKET_SEQUENCE, 1);
	proto_number(&writer->out, PACKET_FLAGS, flags);
}

/* A packet that defines a new id, which end_definition() returns. */
static void begin_definition(struct perfetto *writer, unsigned field)
{
	writer->last_id++;
	begin_packet(writer, NEEDS_STATE);
	writer->event_start = proto_begin(&writer->out, field);
}

static void end_packet(struct perfetto *writer)
{
	proto_end(&writer->out, writer->event_start);
	proto_end(&writer->out, writer->packet_start);
}

static uint64_t end_definition(struct perfetto *writer)
{
	end_packet(writer);
	return writer->last_id;
}

static void intern(struct perfetto *writer, unsigned use, uint64_t id, const char *text)
{
	size_t start = proto_begin(&writer->out, use);

	proto_number(&writer->out, NAME_ID, id);
	proto_text(&writer->out, NAME_TEXT, text);
	proto_end(&writer->out, start);
}

void perfetto_start(struct perfetto *writer)
{
	static const char *const categories[] = {
		[CATEGORY_CALL] = "call",
		[CATEGORY_COMMAND] = "command",
		[CATEGORY_MESSAGE] = "message",
		[CATEGORY_RANGE] = "range",
		[CATEGORY_MARK] = "mark",
		[CATEGORY_VALUE] = "value",
		[CATEGORY_EVENT] = "event",
		[CATEGORY_TOGGLE] = "toggle",
		[CATEGORY_SAMPLE] = "sample",
		[CATEGORY_PATH] = "critical_path",
		[CATEGORY_PATH_RANK] = "critical_rank",
	};

	writer->names = (struct index){ .value_size = sizeof(uint64_t), .is_lasting = true };
	begin_packet(writer, STATE_CLEARED);
	writer->event_start = proto_begin(&writer->out, PACKET_INTERNED);
	for (size_t i = CATEGORY_CALL; i < COUNT_OF(categories); i++)
		intern(writer, INTERNED_CATEGORY, i, categories[i]);
	end_packet(writer);

	/* Track 0 is the root of all. */
	begin_definition(writer, PACKET_TRACK);
	proto_number(&writer->out, TRACK_ID, 0);
	proto_number(&writer->out, TRACK_ORDER_OF_PROCESSES, ORDER_BY_PLACE);
	end_packet(writer);
}

/* One id serves for slices and for arguments. */
uint64_t perfetto_unique_name(struct perfetto *writer, const char *name)
{
	begin_definition(writer, PACKET_INTERNED);
	intern(writer, INTERNED_EVENT_NAME, writer->last_id, name);
	intern(writer, INTERNED_ARGUMENT_NAME, writer->last_id, name);
	return end_definition(writer);
}

uint64_t perfetto_name(struct perfetto *writer, const char *name)
{
	uint64_t *id = index_get(&writer->names, TEXT_KEY(name));

	if (!*id)
		*id = perfetto_unique_name(writer, name);
	return *id;
}

uint64_t perfetto_shared_text(struct perfetto *writer, const char *text)
{
	begin_definition(writer, PACKET_INTERNED);
	intern(writer, INTERNED_ARGUMENT_TEXT, writer->last_id, text);
	return end_definition(writer);
}

static void begin_track(struct perfetto *writer)
{
	begin_definition(writer, PACKET_TRACK);
	proto_number(&writer->out, TRACK_ID, writer->last_id);
}

uint64_t perfetto_process_track(struct perfetto *writer, uint32_t pid, uint32_t place,
				const char *name)
{
	begin_track(writer);
	proto_number(&writer->out, TRACK_PLACE, place);

	size_t start = proto_begin(&writer->out, TRACK_PROCESS);

	proto_number(&writer->out, PROCESS_PID, pid);
	proto_text(&writer->out, PROCESS_NAME, name);
	proto_end(&writer->out, start);
	return end_definition(writer);
}

uint64_t perfetto_thread_track(struct perfetto *writer, uint32_t pid, uint32_t tid,
			       const char *name)
{
	begin_track(writer);

	size_t start = proto_begin(&writer->out, TRACK_THREAD);

	proto_number(&writer->out, THREAD_PID, pid);
	proto_number(&writer->out, THREAD_TID, tid);
	proto_text(&writer->out, THREAD_NAME, name);
	proto_end(&writer->out, start);
	return end_definition(writer);
}

void perfetto_name_track(struct perfetto *writer, uint64_t track, uint64_t parent, const char *name)
{
	begin_packet(writer, NEEDS_STATE);
	writer->event_start = proto_begin(&writer->out, PACKET_TRACK);
	proto_number(&writer->out, TRACK_ID, track);
	if (parent)
		proto_number(&writer->out, TRACK_PARENT, parent);
	if (name)
		proto_text(&writer->out, TRACK_NAME, name);
	end_packet(writer);
}

uint64_t perfetto_track(struct perfetto *writer, uint64_t parent, const char *name)
{
	perfetto_name_track(writer, ++writer->last_id, parent, name);
	return writer->last_id;
}

uint64_t perfetto_counter_track(struct perfetto *writer, uint64_t parent, const char *name)
{
	begin_track(writer);
	proto_number(&writer->out, TRACK_PARENT, parent);
	proto_text(&writer->out, TRACK_NAME, name);
	proto_text(&writer->out, TRACK_COUNTER, "");
	return end_definition(writer);
}

/* This and perfetto_number() write most of a timeline, so they reserve their room at once. */
void perfetto_slice(struct perfetto *writer, enum slice_side side, uint64_t track, uint64_t ns,
		    uint64_t name, enum category category)
{
	char *packet =
		put_varint(buffer_room(&writer->out, 64), TRACE_PACKET << 3 | WIRE_BYTES) + 1;
	char *at = put_field(put_field(packet, PACKET_SEQUENCE, 1), PACKET_FLAGS, NEEDS_STATE);
	char *event = put_varint(put_field(at, PACKET_TIMESTAMP, writer->start_ns + ns),
				 PACKET_EVENT << 3 | WIRE_BYTES) +
		      1;

	at = put_field(put_field(event, EVENT_TYPE, side), EVENT_TRACK, track);
	if (name)
		at = put_field(put_field(at, EVENT_NAME, name), EVENT_CATEGORY, category);
	writer->packet_start = (size_t)(packet - writer->out.bytes);
	writer->event_start = (size_t)(event - writer->out.bytes);
	writer->out.size = (size_t)(at - writer->out.bytes);
}

void perfetto_flow(struct perfetto *writer, enum flow_side side, uint64_t flow)
{
	proto_fixed64(&writer->out, side, flow);
}

void perfetto_number(struct perfetto *writer, uint64_t name, enum argument_type type,
		     uint64_t value)
{
	char *start =
		put_varint(buffer_room(&writer->out, 32), EVENT_ARGUMENT << 3 | WIRE_BYTES) + 1;
	char *end = put_field(put_field(start, ARGUMENT_NAME, name), type, value);

	start[-1] = (char)(end - start);
	writer->out.size = (size_t)(end - writer->out.bytes);
}

struct buffer *perfetto_begin_text(struct perfetto *writer, uint64_t name)
{
	writer->argument_start = proto_begin(&writer->out, EVENT_ARGUMENT);
	proto_number(&writer->out, ARGUMENT_NAME, name);
	writer->text_start = proto_begin(&writer->out, ARGUMENT_TEXT);
	return &writer->out;
}

void perfetto_end_text(struct perfetto *writer)
{
	proto_end(&writer->out, writer->text_start);
	proto_end(&writer->out, writer->argument_start);
}

void perfetto_counter(struct perfetto *writer, double value)
{
	uint64_t bits;

	memcpy(&bits, &value, sizeof(bits));
	proto_fixed64(&writer->out, EVENT_COUNTER, bits);
}

void perfetto_slice_done(struct perfetto *writer)
{
	end_packet(writer);
}

void perfetto_end_slice(struct perfetto *writer, uint64_t track, uint64_t ns)
{
	perfetto_slice(writer, SLICE_END, track, ns, 0, NO_CATEGORY);
	end_packet(writer);
}
