/* Ranges, marks and the values that the program printed. */
#include "xprof/reports/export/state.h"

static void store_range(struct export_rank *rank, const struct open_range *range, int64_t duration)
{
	SQL_ROWS_ADD(rank->exporter->ranges, range->id, range->thread, range->backend, range->name,
		     export_ns(rank, range->start), duration, range->parent);
}

static int64_t name_of(struct export_rank *rank, const struct span *span)
{
	return export_name(rank->exporter, span_tally_name(rank->trace, span, &rank->text));
}

/* Equal for the ranges that nest within each other; 0 for a started one. */
static int64_t domain_of(struct export_rank *rank, const struct span *span)
{
	return span->range.nests ? export_name(rank->exporter, span->range.domain) : 0;
}

static struct open_range *open_range(struct export_rank *rank, struct export_thread *thread,
				     const struct span *span)
{
	struct open_range *range = rank->unused_ranges ?: allocate(sizeof(*range));

	rank->unused_ranges = range->outer;
	*range =
		(struct open_range){ .id = ++rank->exporter->last_range,
				     .parent = thread->innermost ? thread->innermost->id : SQL_NULL,
				     .thread = thread->id,
				     .backend = export_name(rank->exporter, span->backend),
				     .name = name_of(rank, span),
				     .domain = domain_of(rank, span),
				     .start = span->start,
				     .pid = span->pid,
				     .owner = thread,
				     .outer = thread->innermost };
	if (thread->innermost)
		thread->innermost->inner = range;
	return thread->innermost = range;
}

static void close_range(struct export_rank *rank, struct open_range *range, uint64_t end)
{
	struct running_sum *sum =
		index_get(&range->owner->sums,
			  INDEX_KEY(NULL, 0, range->name, range->backend, range->domain));

	store_range(rank, range,
		    export_duration(rank, sum, end > range->start ? end - range->start : 0));
	if (range->outer)
		range->outer->inner = range->inner;
	*(range->inner ? &range->inner->outer : &range->owner->innermost) = range->outer;
	range->outer = rank->unused_ranges;
	rank->unused_ranges = range;
}

static struct open_range *find_nested(struct export_rank *rank, const struct export_thread *thread,
				      const struct span *span)
{
	int64_t backend = export_name(rank->exporter, span->backend);
	int64_t domain = domain_of(rank, span);
	struct open_range *range = thread->innermost;

	while (range && (range->domain != domain || range->backend != backend ||
			 range->start != span->start))
		range = range->outer;
	return range;
}

static void add_range(struct export_rank *rank, struct export_thread *thread,
		      const struct span *span)
{
	struct open_range **started = span->range.nests || span->state == SPAN_NO_OPENING
					      ? NULL
					      : span_state_of(&rank->started_ranges, span->slot);
	struct open_range *range = NULL;

	if (span->state == SPAN_WHOLE)
		range = started ? *started : find_nested(rank, thread, span);
	if (!range)
		range = open_range(rank, thread, span);
	if (started)
		*started = span->state == SPAN_OPENING ? range : NULL;
	if (span->state == SPAN_NO_OPENING)
		range->parent = SQL_NULL;
	if (span->state != SPAN_OPENING)
		close_range(rank, range, span->end);
}

void export_add_annotation(struct export_rank *rank, const struct span *span)
{
	struct exporter *exporter = rank->exporter;
	struct export_thread *thread = export_thread(rank, span);

	if (span->kind == SPAN_RANGE)
		add_range(rank, thread, span);
	else if (span->kind == SPAN_MARK)
		SQL_ROWS_ADD(exporter->marks, thread->id, export_name(exporter, span->backend),
			     name_of(rank, span), export_ns(rank, span->start));
	else if (span->value.is_number)
		DATABASE_RUN(
			exporter->database,
			"INSERT INTO counters VALUES (?, ?, ?, 'program', ?, NULL, ?, ?, NULL, NULL, NULL)",
			SQL_INTEGER(rank->rank), SQL_INTEGER(span->pid), SQL_INTEGER(span->tid),
			SQL_TEXT(span->name), SQL_INTEGER(export_ns(rank, span->start)),
			SQL_REAL(span->value.number));
}

/* As in the tally, some ranges end with their process. The others have no duration. */
void export_end_ranges(struct export_rank *rank)
{
	struct index exits = { .value_size = sizeof(uint64_t) };

	FOR_EACH (measure, rank->trace->run->measures)
		if (measure->ends_at_exit && !measure->unended)
			*(uint64_t *)index_get(
				&exits, INDEX_KEY(NULL, measure->thread->process->pid,
						  export_name(rank->exporter, measure->name))) =
				measure->thread->process->exit.ticks;
	FOR_EACH (thread, rank->threads.all)
		for (struct open_range *range = ((struct export_thread *)*thread)->innermost,
				       *outer;
		     range; range = outer) {
			const uint64_t *exit =
				index_find(&exits, INDEX_KEY(NULL, range->pid, range->name));

			outer = range->outer;
			if (exit)
				close_range(rank, range, *exit);
			else
				store_range(rank, range, SQL_NULL);
		}
}
