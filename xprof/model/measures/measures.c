#include "xprof/model/measures/measures.h"
#include "xprof/store/stacks/stored.h"

#include "xprof/base/escape.h"
#include "xprof/model/measures/counter.h"

#define GROUP_SIZE 32

static void add_thread(struct counter *counter, struct thread_rows *rows, uint32_t pid)
{
	struct run *run = counter->trace->run;
	struct process *process = index_get_by_word(&counter->processes, pid);

	if (!process->hostname) {
		*process = (struct process){ .hostname = run->description.hostname,
					     .pid = pid,
					     .rank = run->description.rank,
					     .exited = true };
		ARRAY_APPEND(run->processes, process);
	}
	rows->thread.process = process;
	rows->calls = allocate((counter->trace->schema.events.count / GROUP_SIZE + 1) *
			       sizeof(struct measure **));
}

static struct measure *row_of_call(struct counter *counter, struct thread_rows *rows,
				   const struct span *span)
{
	size_t index = span->call.function->index;
	struct measure ***group = &rows->calls[index / GROUP_SIZE];

	if (!*group)
		*group = allocate(GROUP_SIZE * sizeof(struct measure *));

	struct measure **row = &(*group)[index % GROUP_SIZE];

	if (!*row) {
		*row = allocate(sizeof(**row));
		**row = (struct measure){ .section = SECTION_HOST,
					  .backend = span->backend,
					  .name = span->name,
					  .thread = &rows->thread };
		ARRAY_APPEND(counter->measures, *row);
	}
	return *row;
}

static void count_caller(struct counter *counter, const struct measure *row, uint64_t stack,
			 uint64_t time)
{
	struct caller *caller =
		index_get(&counter->callers, INDEX_KEY(NULL, (uintptr_t)row, stack));

	if (!caller->name) {
		*caller = (struct caller){ row->section, row->backend, row->name, stack, 0, 0, 0 };
		ARRAY_APPEND(counter->all_callers, caller);
	}
	caller->calls++;
	caller->total += time;
}

static void count_failure(struct counter *counter, struct measure *row, const struct span *span)
{
	row->statistics.calls++;
	row->statistics.errors++;
	/* Format 1's counters have no statuses, and the two tallies must agree. */
	if (counter->trace->run->description.format == 1)
		return;
	counter->text.size = 0;
	arguments_print_status(&counter->text, span->arguments);
	buffer_add(&counter->text, "", 1);
	errors_add(&row->errors, (struct error){ counter->text.bytes, 1, span->end - span->start });
}

/* Times stay in ticks until the end. */
static void count_call(struct counter *counter, struct thread_rows *rows, const struct span *span)
{
	struct measure *row = row_of_call(counter, rows, span);
	uint64_t ticks = span->end - span->start;

	if (span->call.failed)
		count_failure(counter, row, span);
	else
		measure_add_time(row, ticks, span->start);
	if (span->call.is_nested)
		row->nested += ticks;
	if (span->stack)
		count_caller(counter, row, span->stack, span->call.failed ? 0 : ticks);
}

/* `like` has all but the names, which are the span's. */
static struct measure *row_like(struct counter *counter, const struct span *span,
				struct measure like, const struct launch_shape *shape)
{
	struct index_key key = {
		{ like.section, (uintptr_t)like.thread, (uintptr_t)like.device, like.direction,
		  (uintptr_t)backends_find(counter->trace->shown, span->backend), shape != NULL },
		span->name
	};

	if (shape)
		memcpy(key.words + 6, shape, sizeof(*shape));

	struct measure *measure = index_get(&counter->rows, &key);

	if (!measure->name) {
		*measure = like;
		measure->backend = keep_text(span->backend);
		measure->name = name_for_report(span->name);
		measure->shape =
			shape ? memcpy(allocate(sizeof(*shape)), shape, sizeof(*shape)) : NULL;
		ARRAY_APPEND(counter->measures, measure);
	}
	return measure;
}

/* Submissions that no command has answered. A graph's commands have other names than its own. */
static void count_untimed(struct counter *counter, const struct thread *thread,
			  const struct span *span)
{
	struct measure *measure = index_get(&counter->untimed, INDEX_KEY(span->backend, span->pid));

	if (!measure->name) {
		*measure = (struct measure){ .section = SECTION_DEVICE,
					     .backend = keep_text(span->backend),
					     .name = "",
					     .thread = thread };
		ARRAY_APPEND(counter->measures, measure);
	}
	if (span->kind == SPAN_SUBMISSION)
		measure->untimed++;
	else if (measure->untimed)
		measure->untimed--;
}

static struct device *device_of(struct counter *counter, const struct span_command *command,
				const struct process *process)
{
	struct index_key key = { { process->pid, command->device, command->subdevice },
				 command->device_name };
	struct device *device = index_get(&counter->devices, &key);

	if (!device->name) {
		*device = (struct device){ .process = process,
					   .name = escape_invalid(keep_text(command->device_name)),
					   .handle = command->device,
					   .subdevice_handle = command->subdevice };
		ARRAY_APPEND(counter->trace->run->devices, device);
	}
	return device;
}

static void count_command(struct counter *counter, const struct thread *thread,
			  const struct span *span)
{
	const struct span_command *command = &span->command;
	struct device *device = device_of(counter, command, thread->process);
	const struct scope *filter = counter->trace->run->replay_filter;
	bool is_filtered = filter && scope_filters_work(filter);

	count_untimed(counter, thread, span);
	/* What a command overlapped may be filtered out, so its whole length counts as busy. */
	device->busy_is_upper_bound |= is_filtered && command->busy_ns != command->duration_ns;
	if (span->kind == SPAN_EXCLUDED_COMMAND)
		return;

	struct measure like = { .section = SECTION_DEVICE,
				.thread = thread,
				.device = device,
				.direction = span->direction };
	struct measure *row = row_like(counter, span, like, command->shape);

	measure_add_time(row, command->duration_ns, command->call_start);
	row->has_kind = true;
	row->kind = command->kind;
	row->queued += span->start > command->call_start ? span->start - command->call_start : 0;
	row->timed_bytes += span->bytes;
	if (span->stack)
		count_caller(counter, row, span->stack, command->duration_ns);
	device->busy_ns += is_filtered ? command->duration_ns : command->busy_ns;
	count_in_ranges(counter, command);
}

static void count_traffic(struct counter *counter, const struct thread *thread,
			  const struct span *span)
{
	struct measure like = { .section = SECTION_TRAFFIC,
				.thread = thread,
				.direction = span->direction };

	statistics_add(&row_like(counter, span, like, NULL)->statistics, span->bytes);
}

static void end_thread(const struct trace *trace, struct thread_rows *rows, const struct span *span)
{
	struct run *run = trace->run;
	struct thread *thread = &rows->thread;

	thread->count = span->thread->count;
	thread->tid = thread->count == 1 ? span->tid : 0;
	ARRAY_APPEND(run->threads, thread);
	/* After a loss an entry without an exit proves nothing. */
	if (!rows->unfinished_call || run->lost_records || run->description.discarded_events ||
	    run->damage.count)
		return;
	thread->unfinished_call = rows->unfinished_call;
	thread->call_start_ns = run_clock_monotonic_ns(&trace->clock, rows->unfinished_start);
	thread->latest_tid = span->tid;
}

static NOT_INLINE bool count_any_span(struct counter *counter, const struct span *span)
{
	if (span->kind == SPAN_SAMPLE) {
		stacks_count_sample(counter->trace->run->stacks, span->stack);
		return true;
	}

	struct thread_rows *rows = span_state_of(&counter->threads, span->thread->number);

	if (!rows->calls)
		add_thread(counter, rows, span->thread->pid);
	counter->latest_thread = span->thread;
	counter->latest_calls = rows->calls;
	switch (span->kind) {
	case SPAN_CALL:
		if (span->state == SPAN_WHOLE) {
			count_call(counter, rows, span);
		} else if (span->state == SPAN_UNFINISHED && span->start > rows->unfinished_start) {
			rows->unfinished_call = span->name;
			rows->unfinished_start = span->start;
		}
		break;
	case SPAN_SUBMISSION:
	case SPAN_WITHDRAWAL:
		count_untimed(counter, &rows->thread, span);
		break;
	case SPAN_TRAFFIC:
		count_traffic(counter, &rows->thread, span);
		break;
	case SPAN_COMMAND:
	case SPAN_EXCLUDED_COMMAND:
		count_command(counter, &rows->thread, span);
		break;
	case SPAN_ALLOCATION:
		count_allocation(counter, rows->thread.process, span);
		break;
	case SPAN_HASH:
		counter->trace->run->hashing_ns +=
			ticks_to_ns(span->end - span->start, counter->trace->clock.ns_per_tick);
		break;
	case SPAN_THREAD:
		end_thread(counter->trace, rows, span);
		break;
	default:
		count_annotation(counter, &rows->thread, span);
	}
	return true;
}

/* Most spans are a call that succeeded, in the thread of the span before, and that has a row. */
static bool count_span(void *state, const struct span *span)
{
	struct counter *counter = state;

	if (span->kind != SPAN_CALL || span->state != SPAN_WHOLE || span->call.failed ||
	    span->call.is_nested || span->stack || span->thread != counter->latest_thread)
		return count_any_span(counter, span);

	size_t index = span->call.function->index;
	struct measure **group = counter->latest_calls[index / GROUP_SIZE];

	if (!group || !group[index % GROUP_SIZE])
		return count_any_span(counter, span);
	measure_add_time(group[index % GROUP_SIZE], span->end - span->start, span->start);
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

void measure_run(struct run *run)
{
	run_read_control(run);
	run_read_counters(run);
	stacks_prepare(run);
}

/* The counters are still read, for what events lack: the frames of stacks, the names of threads,
 * what was not traced, and how each process ended. Their damage costs no measure. */
static const struct run *set_counters_aside(struct run *run)
{
	struct run *counted = allocate(sizeof(*counted));

	run_read_control(run);

	size_t damage = run->damage.count;

	run_read_counters(run);
	run->damage.count = damage;
	*counted = *run;
	run_clear_measures(run);
	run->is_from_events = true;
	stacks_prepare(run);
	return counted;
}

/* Returns the spans that tell, for a window, what is otherwise known of the whole run. */
static unsigned begin_window(struct counter *counter)
{
	struct run *run = counter->trace->run;

	if (!run->replay_window.is_given)
		return 0;
	counter_begin_memory(counter);
	stacks_forget_samples(run->stacks);
	run->hashing_ns = 0;
	return SPAN_BIT(SPAN_ALLOCATION) | SPAN_BIT(SPAN_SAMPLE) | SPAN_BIT(SPAN_HASH);
}

struct span_consumer measure_run_from_events(const struct trace *trace)
{
	struct counter *counter = allocate(sizeof(*counter));

	*counter = (struct counter){
		.trace = trace,
		.counted = set_counters_aside(trace->run),
		.threads.size = sizeof(struct thread_rows),
		.processes.value_size = sizeof(struct process),
		.devices.value_size = sizeof(struct device),
		.rows.value_size = sizeof(struct measure),
		.untimed.value_size = sizeof(struct measure),
		.callers.value_size = sizeof(struct caller),
	};
	take_processes(counter);
	counter_begin_ranges(counter);

	unsigned of_window = begin_window(counter);

	return (struct span_consumer){
		.kinds = of_window | SPAN_BIT(SPAN_CALL) | SPAN_BIT(SPAN_SUBMISSION) |
			 SPAN_BIT(SPAN_WITHDRAWAL) | SPAN_BIT(SPAN_TRAFFIC) |
			 SPAN_BIT(SPAN_COMMAND) | SPAN_BIT(SPAN_EXCLUDED_COMMAND) |
			 SPAN_BIT(SPAN_RANGE) | SPAN_BIT(SPAN_RANGE_PATH) | SPAN_BIT(SPAN_MARK) |
			 SPAN_BIT(SPAN_THREAD),
		.openings = (of_window & SPAN_BIT(SPAN_ALLOCATION)) | SPAN_BIT(SPAN_RANGE),
		.take = count_span,
		.state = counter,
	};
}

void measures_end(void *state)
{
	struct counter *counter = state;
	struct run *run = counter->trace->run;
	double ns_per_tick = counter->trace->clock.ns_per_tick;

	counter_end_ranges(counter);
	counter_end_memory(counter);
	FOR_EACH (measure, counter->measures) {
		measure_to_ns(*measure, ns_per_tick);
		FOR_EACH (error, (*measure)->errors)
			error->time = ticks_to_ns(error->time, ns_per_tick);
		ARRAY_APPEND(run->measures, **measure);
	}
	FOR_EACH (caller, counter->all_callers) {
		if ((*caller)->section == SECTION_HOST)
			(*caller)->total = ticks_to_ns((*caller)->total, ns_per_tick);
		ARRAY_APPEND(run->callers, **caller);
	}
}
