/* For each device, a track of the memory that the process holds on it. */
#include "xprof/base/escape.h"
#include "xprof/reports/timeline/state.h"

/* Devices of one model have one name, so the later ones get a number. */
static uint64_t make_track(struct timeline *timeline, const struct span *span)
{
	const char *device = span->allocation.device_name;
	uint64_t *namesakes = index_get(&timeline->memory_tracks, INDEX_KEY(device, span->pid));
	const char *title = format_text("Used memory on %s", escape_invalid(device));

	if (++*namesakes > 1)
		title = format_text("%s (%u)", title, (unsigned)*namesakes);
	return perfetto_counter_track(&timeline->writer,
				      timeline_process_track(timeline, span->pid),
				      format_text("%s, in bytes", title));
}

void timeline_add_allocation(struct timeline *timeline, const struct span *span)
{
	const struct span_allocation *allocation = &span->allocation;

	if (span->state != SPAN_OPENING && span->state != SPAN_WHOLE)
		return;
	timeline->memory_tracks.value_size = sizeof(uint64_t);

	uint64_t *track =
		index_get(&timeline->memory_tracks, INDEX_KEY(allocation->device_name, span->pid,
							      true, allocation->subdevice));
	uint64_t ticks = span->state == SPAN_OPENING ? allocation->call_end : span->end;

	if (!*track)
		*track = make_track(timeline, span);
	perfetto_slice(&timeline->writer, SLICE_COUNTER, *track, timeline_ns(timeline, ticks), 0,
		       NO_CATEGORY);
	perfetto_counter(&timeline->writer, (double)allocation->held);
	perfetto_slice_done(&timeline->writer);
}
