/* A run or a job as an SQLite database: a row for each span. */
#include "xprof/reports/export/state.h"

static int64_t error_of(struct export_rank *rank, const struct span *call)
{
	if (!call->call.failed)
		return SQL_NULL;
	rank->text.size = 0;
	arguments_print_status(&rank->text, call->arguments);
	buffer_add(&rank->text, "", 1);
	return export_name(rank->exporter, rank->text.bytes);
}

static void add_call(struct export_rank *rank, const struct span *span)
{
	struct export_thread *thread = export_thread(rank, span);
	int64_t function = export_function(rank, span);
	int64_t error = error_of(rank, span);
	int64_t duration = SQL_NULL;

	/* The tally has a sum for each status. */
	if (span->state == SPAN_WHOLE)
		duration = export_duration(
			rank,
			index_get_by_word(&thread->sums,
					  (uint64_t)function | (uint64_t)error << 32),
			span->end - span->start);
	SQL_ROWS_ADD(rank->exporter->calls, thread->id, function, export_ns(rank, span->start),
		     duration, error, thread->innermost ? thread->innermost->id : SQL_NULL,
		     export_stack(rank, span));
}

static int64_t extent(const struct launch_shape *shape, bool is_local, size_t dimension)
{
	return shape ? (int64_t)(is_local ? shape->local : shape->global)[dimension] : SQL_NULL;
}

static void add_command(struct export_rank *rank, const struct span *span)
{
	struct exporter *exporter = rank->exporter;
	const struct span_command *command = &span->command;
	const struct launch_shape *shape = command->shape;
	bool is_transfer = command->kind == COMMAND_TRANSFER;

	SQL_ROWS_ADD(exporter->commands, export_thread(rank, span)->id,
		     export_name(exporter, span->backend), export_queue(rank, span),
		     export_name(exporter, is_transfer			     ? "transfer"
					   : command->kind == COMMAND_KERNEL ? "kernel"
									     : "other"),
		     export_name(exporter, span->name), export_ns(rank, command->call_start),
		     export_ns(rank, span->start), (int64_t)command->duration_ns,
		     is_transfer ? (int64_t)span->bytes : SQL_NULL,
		     is_transfer ? (int64_t)span->direction : SQL_NULL, export_stack(rank, span),
		     extent(shape, false, 0), extent(shape, false, 1), extent(shape, false, 2),
		     extent(shape, true, 0), extent(shape, true, 1), extent(shape, true, 2));
}

static void add_traffic(struct export_rank *rank, const struct span *span)
{
	struct exporter *exporter = rank->exporter;

	SQL_ROWS_ADD(exporter->traffic, export_thread(rank, span)->id,
		     export_name(exporter, span->backend), export_name(exporter, span->name),
		     export_ns(rank, span->start), (int64_t)span->bytes, span->direction);
}

static void add_allocation(struct export_rank *rank, const struct span *span)
{
	struct exporter *exporter = rank->exporter;
	const struct span_allocation *allocation = &span->allocation;
	int64_t start = export_ns(rank, span->start);

	SQL_ROWS_ADD(exporter->allocations, export_thread(rank, span)->id,
		     export_name(exporter, span->backend), export_name(exporter, span->name),
		     export_name(exporter, allocation->device_name), (int64_t)allocation->subdevice,
		     (int64_t)allocation->address, (int64_t)span->bytes, start,
		     span->state == SPAN_WHOLE ? export_ns(rank, span->end) - start : SQL_NULL,
		     export_stack(rank, span));
}

static void add_sample(struct export_rank *rank, const struct span *span)
{
	SQL_ROWS_ADD(rank->exporter->samples, export_thread_id(rank, span->pid, span->tid),
		     export_ns(rank, span->start),
		     (int64_t)description_sample_period_ns(&rank->trace->run->description),
		     export_stack(rank, span));
}

static bool add_span(void *state, const struct span *span)
{
	struct export_rank *rank = state;

	if (span->kind == SPAN_CALL)
		add_call(rank, span);
	else if (span->kind == SPAN_COMMAND)
		add_command(rank, span);
	else if (span->kind == SPAN_TRAFFIC)
		add_traffic(rank, span);
	else if (span->kind == SPAN_ALLOCATION)
		add_allocation(rank, span);
	else if (span->kind == SPAN_SAMPLE)
		add_sample(rank, span);
	else if (span->kind == SPAN_READING)
		export_add_reading(rank, span);
	else if (SPAN_BIT(span->kind) & MESSAGE_SPANS)
		export_add_message(rank, span);
	else
		export_add_annotation(rank, span);
	return !database_has_failed(rank->exporter->database);
}

static void *begin(struct report_request *request)
{
	struct exporter *exporter = allocate(sizeof(*exporter));

	exporter->request = request;
	exporter->database = database_create(request->output.path);
	exporter->names = (struct index){ .value_size = sizeof(int64_t), .is_lasting = true };
	export_create_tables(exporter);
	return exporter;
}

static struct span_consumer begin_rank(void *state, const struct trace *trace)
{
	struct exporter *exporter = state;
	const struct job_data *job = exporter->request->job;
	struct export_rank *rank = allocate(sizeof(*rank));

	*rank = (struct export_rank){
		.exporter = exporter,
		.trace = trace,
		.rank = trace->run->description.rank,
		.start_ns = job->is_single
				    ? 0
				    : run_clock_start_in_job_ns(&trace->clock, job->start_ns),
		.own_ns_per_tick = run_clock_of(&trace->run->description).ns_per_tick,
		.threads.size = sizeof(struct export_thread),
		.started_ranges.size = sizeof(struct open_range *),
		.functions = allocate(trace->schema.events.count * sizeof(int64_t)),
		.thread_ids.value_size = sizeof(int64_t),
		.queues.value_size = sizeof(int64_t),
		.stacks.value_size = sizeof(int64_t),
	};
	return (struct span_consumer){
		.kinds = SPAN_BIT(SPAN_CALL) | SPAN_BIT(SPAN_COMMAND) | SPAN_BIT(SPAN_TRAFFIC) |
			 SPAN_BIT(SPAN_RANGE) | SPAN_BIT(SPAN_MARK) | SPAN_BIT(SPAN_VALUE) |
			 SPAN_BIT(SPAN_SAMPLE) | SPAN_BIT(SPAN_ALLOCATION) |
			 SPAN_BIT(SPAN_READING) | MESSAGE_SPANS,
		.openings = SPAN_BIT(SPAN_RANGE),
		.take = add_span,
		.state = rank,
	};
}

static void end_rank(void *state)
{
	export_end_ranges(state);
}

static void add_run(void *state, const struct run *run)
{
	export_add_tally(state, run);
	export_add_sensor_totals(state, run);
}

static const char *end(void *state)
{
	struct exporter *exporter = state;
	struct report_request *request = exporter->request;
	const char *problem = exporter->pairing ? export_pair_messages(exporter) : NULL;

	export_add_notes(exporter);
	export_link_and_index(exporter);

	const char *failure = database_close(exporter->database);

	request->output.problem = request->output.problem ?: failure ?: problem;
	return request->job->reading.needs_trace
		       ? NULL
		       : "the run has no trace, so only the tables tally and notes have rows";
}

const struct report_type export_module = {
	.begin = begin,
	.begin_rank = begin_rank,
	.end_rank = end_rank,
	.add_run = add_run,
	.end = end,
};
