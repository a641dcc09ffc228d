/* Ranges and marks, in the tally from events. */
#include "xprof/model/measures/counter.h"

struct range_row {
	struct measure measure;
	uint64_t open_ticks; /* the sum of the starts of those that are open */
};

void counter_begin_ranges(struct counter *counter)
{
	counter->ranges.value_size = sizeof(struct range_row);
	/* Where a path's device time goes: into the row of its innermost range. */
	counter->paths.size = sizeof(uint64_t *);
}

/* Ranges that nest and those that do not have rows apart, as in the counters. */
static struct range_row *row_of(struct counter *counter, const struct thread *thread,
				const struct span *span)
{
	enum section section = span->kind == SPAN_MARK ? SECTION_MARKS : SECTION_RANGES;
	const struct backend_choice *backend = backends_shown(counter->trace->shown, span->backend);
	const char *name = span_tally_name(counter->trace, span, &counter->text);
	struct index_key key = { { section, (uintptr_t)thread, (uintptr_t)backend,
				   span->range.nests, strlen(span->range.domain) },
				 name };
	struct range_row *row = index_get(&counter->ranges, &key);

	if (row->measure.name)
		return row;
	row->measure = (struct measure){
		.section = section,
		.backend = backend ? backend->name : "",
		.name = name_for_report(name),
		.thread = thread,
		.is_started = section == SECTION_RANGES && !span->range.nests &&
			      counter->trace->run->description.format > 1,
	};
	ARRAY_APPEND(counter->all_ranges, row);
	ARRAY_APPEND(counter->measures, &row->measure);
	return row;
}

void count_annotation(struct counter *counter, const struct thread *thread, const struct span *span)
{
	struct range_row *row = row_of(counter, thread, span);
	struct measure *range = &row->measure;

	if (span->kind == SPAN_RANGE_PATH) {
		*(uint64_t **)span_state_of(&counter->paths, span->range.path->number) =
			span->range.is_of_other_thread ? &range->other_threads_ns
						       : &range->device_ns;
	} else if (span->state == SPAN_OPENING) {
		range->unended++;
		row->open_ticks += span->start;
	} else if (span->kind == SPAN_MARK) {
		statistics_add(&range->statistics, 0);
	} else {
		measure_add_time(range, span->end > span->start ? span->end - span->start : 0,
				 span->start);
		row->open_ticks -= range->unended ? span->start : 0;
		range->unended -= range->unended > 0;
	}
}

void count_in_ranges(struct counter *counter, const struct span_command *command)
{
	for (const struct range_path *path = command->ranges; path; path = path->outer) {
		uint64_t **device_ns = span_state_of(&counter->paths, path->number);

		/* A ring may have dropped the path's definition. */
		if (*device_ns)
			**device_ns += command->duration_ns;
	}
}

void counter_end_ranges(struct counter *counter)
{
	struct index end_at_exit = { .value_size = sizeof(bool) };

	FOR_EACH (measure, counter->counted->measures)
		if (measure->ends_at_exit)
			*(bool *)index_get(&end_at_exit, TEXT_KEY(measure->name)) = true;
	FOR_EACH (row, counter->all_ranges) {
		struct measure *range = &(*row)->measure;

		range->ends_at_exit =
			range->unended && *(bool *)index_get(&end_at_exit, TEXT_KEY(range->name));
		measure_end_at_exit(range, (*row)->open_ticks);
	}
}
