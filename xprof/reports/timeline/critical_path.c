/* A job's critical path, as one track beside its ranks. */
#include "xprof/base/vector.h"
#include "xprof/model/explain/job/job_analysis.h"
#include "xprof/reports/timeline/state.h"

typedef VECTOR(struct path_slice) slice_list;

/* They come from last to first, and a viewer needs a slice's end before the next one's start. */
static void keep_slice(const struct path_slice *slice, void *context)
{
	slice_list *slices = context;
	struct path_slice *next = slices->count ? &slices->items[slices->count - 1] : NULL;

	if (next && next->start == slice->end && next->name == slice->name &&
	    next->rank == slice->rank)
		next->start = slice->start;
	else
		VECTOR_APPEND(*slices, *slice);
}

/* Perfetto hides a track of no process in a closed group, unless it has a track under it. */
static void add_ranks(struct timeline *timeline, uint64_t parent, const slice_list *slices)
{
	struct perfetto *writer = &timeline->writer;
	uint64_t track = perfetto_track(writer, parent, "Rank on the path");
	uint64_t origin = timeline->job->start_ns;

	for (size_t left = slices->count; left;) {
		const struct path_slice *first = &slices->items[--left];

		while (left && slices->items[left - 1].rank == first->rank &&
		       slices->items[left - 1].start == slices->items[left].end)
			left--;

		char name[sizeof("Rank 4294967295")];

		snprintf(name, sizeof(name), "Rank %u", first->rank);
		perfetto_slice(writer, SLICE_BEGIN, track, first->start - origin,
			       perfetto_name(writer, name), CATEGORY_PATH_RANK);
		perfetto_slice_done(writer);
		perfetto_end_slice(writer, track, slices->items[left].end - origin);
		buffer_drain(&writer->out, timeline->stream, false);
	}
}

void timeline_add_critical_path(struct timeline *timeline, struct job_analysis *analysis)
{
	struct perfetto *writer = &timeline->writer;
	uint64_t origin = timeline->job->start_ns;
	slice_list slices = { 0 };

	job_analysis_walk(analysis, keep_slice, &slices);
	if (!slices.count)
		return;

	uint64_t track = perfetto_track(writer, 0, "Critical path");
	struct index names = { .value_size = sizeof(uint64_t) };
	uint64_t kind_label = perfetto_name(writer, "kind");

	writer->start_ns = 0;
	for (const struct path_slice *slice = slices.items + slices.count;
	     slice-- > slices.items;) {
		uint64_t *name =
			index_get(&names, INDEX_KEY(NULL, (uintptr_t)slice->name, slice->rank));

		if (!*name)
			*name = perfetto_name(writer,
					      format_text("Rank %u: %s", slice->rank, slice->name));
		perfetto_slice(writer, SLICE_BEGIN, track, slice->start - origin, *name,
			       CATEGORY_PATH);
		buffer_add_text(perfetto_begin_text(writer, kind_label),
				part_kind_names[slice->kind]);
		perfetto_end_text(writer);
		perfetto_slice_done(writer);
		perfetto_end_slice(writer, track, slice->end - origin);
		buffer_drain(&writer->out, timeline->stream, false);
	}
	add_ranks(timeline, track, &slices);
	free(slices.items);
}
