/* An arrow for each message: from an instant in the call that sent it, to one in the call that
 * completed its receive. All are written last, when every rank has been read. */
#include "xprof/base/display.h"
#include "xprof/reports/timeline/state.h"

struct arrows {
	struct timeline *timeline;
	uint64_t names[2][2]; /* by whether it is a receive, and whether it has a partner */
	uint64_t peer_labels[2], tag_label, bytes_label;
	uint64_t unpaired[2];
	uint64_t early, earliest_by_ns; /* receives that seem to end before their send began */
};

void timeline_add_message(struct timeline *timeline, const struct span *span)
{
	uint64_t start = timeline_ns(timeline, span->start);
	uint64_t end = timeline_ns(timeline, span->end);
	/* A viewer puts an instant under a slice only if it is before that slice's end. */
	uint64_t ns = span->kind == SPAN_SEND ? start : end - (end > start);
	struct message_end message = {
		.message = span->message,
		.bytes = span->bytes,
		.ns = timeline->writer.start_ns + ns,
		.place = timeline_thread_track(timeline, span->pid, span->tid),
		.is_receive = span->kind == SPAN_RECEIVE,
	};

	if (!timeline->pairing)
		timeline->pairing = pairing_create();
	if (span->kind == SPAN_CANCELLED_SEND)
		pairing_cancel(timeline->pairing, &message);
	else
		pairing_add(timeline->pairing, &message);
}

/* A flow of 0 is for an end that has no partner. */
static void write_end(struct arrows *arrows, const struct message_end *end, uint64_t ns,
		      uint64_t flow)
{
	struct perfetto *writer = &arrows->timeline->writer;
	int64_t peer = end->is_receive ? end->message.source : end->message.destination;

	perfetto_slice(writer, SLICE_INSTANT, end->place, ns,
		       arrows->names[end->is_receive][!!flow], CATEGORY_MESSAGE);
	if (flow)
		perfetto_flow(writer, end->is_receive ? FLOW_TO : FLOW_FROM, flow);
	perfetto_number(writer, arrows->peer_labels[end->is_receive], ARGUMENT_SIGNED,
			(uint64_t)peer);
	perfetto_number(writer, arrows->tag_label, ARGUMENT_SIGNED,
			(uint64_t)(int64_t)end->message.tag);
	perfetto_number(writer, arrows->bytes_label, ARGUMENT_UNSIGNED, end->bytes);
	perfetto_slice_done(writer);
}

static void write_arrow(const struct message_end *send, const struct message_end *receive,
			void *context)
{
	struct arrows *arrows = context;
	struct perfetto *writer = &arrows->timeline->writer;

	if (send && receive) {
		uint64_t flow = ++writer->last_id;
		/* A viewer drops an arrow that goes back in time. */
		uint64_t early_ns = send->ns > receive->ns ? send->ns - receive->ns : 0;

		arrows->early += early_ns > 0;
		if (early_ns > arrows->earliest_by_ns)
			arrows->earliest_by_ns = early_ns;
		write_end(arrows, send, send->ns, flow);
		write_end(arrows, receive, receive->ns + early_ns, flow);
	} else if (send || receive) {
		const struct message_end *end = send ? send : receive;

		arrows->unpaired[end->is_receive]++;
		write_end(arrows, end, end->ns, 0);
	}
	buffer_drain(&writer->out, arrows->timeline->stream, false);
}

void timeline_end_messages(struct timeline *timeline)
{
	struct perfetto *writer = &timeline->writer;

	if (!timeline->pairing)
		return;

	struct arrows arrows = {
		.timeline = timeline,
		.names = { { perfetto_name(writer, "unpaired send"),
			     perfetto_name(writer, "send") },
			   { perfetto_name(writer, "unpaired receive"),
			     perfetto_name(writer, "receive") } },
		.peer_labels = { perfetto_name(writer, "destination"),
				 perfetto_name(writer, "source") },
		.tag_label = perfetto_name(writer, "tag"),
		.bytes_label = perfetto_name(writer, "bytes"),
	};

	writer->start_ns = 0;

	const char *problem = pairing_finish(timeline->pairing, write_arrow, &arrows);

	if (problem)
		say("the timeline lacks some messages, since %s", problem);
	if (arrows.unpaired[0] || arrows.unpaired[1])
		say("%s and %s have no arrow in the timeline: the other end was not recorded, or cannot be told",
		    display_count(arrows.unpaired[0], "send", "sends"),
		    display_count(arrows.unpaired[1], "receive", "receives"));
	if (arrows.early)
		say("the ranks' clocks differ by at least %s, so %s to end before the send; such arrows are drawn upright",
		    display_time((double)arrows.earliest_by_ns),
		    display_count(arrows.early, "receive seems", "receives seem"));
}
