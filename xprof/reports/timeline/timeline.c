#include "xprof/reports/timeline/timeline.h"

#include "xprof/base/escape.h"
#include "xprof/reports/timeline/state.h"

static bool add_span(void *state, const struct span *span)
{
	struct timeline *timeline = state;

	if (span->kind == SPAN_CALL)
		timeline_add_call(timeline, span);
	else if (span->kind == SPAN_COMMAND)
		timeline_add_command(timeline, span);
	else if (span->kind == SPAN_SAMPLE)
		timeline_add_sample(timeline, span);
	else
		timeline_add_annotation(timeline, span);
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

struct span_consumer timeline_begin_run(struct timeline *timeline, const struct trace *trace)
{
	unsigned lasting = SPAN_BIT(SPAN_CALL) | SPAN_BIT(SPAN_RANGE) | SPAN_BIT(SPAN_OPERATION) |
			   SPAN_BIT(SPAN_RECORDING);
	unsigned others = SPAN_BIT(SPAN_COMMAND) | SPAN_BIT(SPAN_MARK) | SPAN_BIT(SPAN_VALUE) |
			  SPAN_BIT(SPAN_NOTICE) | SPAN_BIT(SPAN_TRACEPOINT) | SPAN_BIT(SPAN_SAMPLE);

	*timeline = (struct timeline){ .stream = timeline->stream,
				       .writer = timeline->writer,
				       .host_tracks = timeline->host_tracks,
				       .trace = trace };
	timeline_begin_tracks(timeline);
	timeline_begin_calls(timeline);
	timeline_begin_commands(timeline);
	timeline_begin_annotations(timeline);
	timeline_begin_samples(timeline);
	return (struct span_consumer){ lasting | others, lasting, add_span, timeline };
}

struct span_consumer timeline_begin_rank(struct timeline *timeline, const struct trace *trace,
					 uint64_t start_ns)
{
	struct span_consumer consumer = timeline_begin_run(timeline, trace);
	const char *host = escape_invalid(trace->run->description.hostname);
	uint64_t *track = index_get(&timeline->host_tracks, &(struct index_key){ .text = host });

	if (!*track)
		*track = perfetto_ordering_track(&timeline->writer, host);
	timeline->host_track = *track;
	timeline->writer.start_ns = start_ns;
	return consumer;
}

void timeline_end_run(struct timeline *timeline)
{
	timeline_end_samples(timeline);
	timeline_end_commands(timeline);
	/* The buffer is in the run's memory. */
	buffer_drain(&timeline->writer.out, timeline->stream, true);
	timeline->writer.out = (struct buffer){ 0 };
}

void timeline_finish(struct timeline *timeline)
{
	buffer_drain(&timeline->writer.out, timeline->stream, true);
}
