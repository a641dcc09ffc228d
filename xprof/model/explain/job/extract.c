/* Follows what each thread and device of a run did. */
#include <sys/param.h>

#include "xprof/model/explain/job/extracting.h"
#include "xprof/model/explain/job/job_analysis.h"
#include "xprof/model/explain/periods.h"

#define MOST_ACTIVITIES 60000
/* Commands are learnt out of order, but not by more than half of this. */
#define MOST_UNSORTED_COMMANDS (1u << 18)
#define SHORT_GAP_NS 10000
#define LONGEST_GAP_NS 20000000
#define SHORTEST_START_UP_NS 1000000

static const struct backend_choice *backend_with_messages(const struct trace *trace)
{
	FOR_EACH (backend, trace->shown)
		if (backend_has_role(backend->name, ROLE_MESSAGE))
			FOR_EACH (type, trace->schema.events)
				if ((*type)->class == CLASS_ENTRY &&
				    !strcmp((*type)->backend, backend->name))
					return backend;
	return NULL;
}

bool trace_has_messages(const struct trace *trace)
{
	return backend_with_messages(trace);
}

uint32_t extracting_activity(struct extracting *state, struct job_activity activity)
{
	struct extract *extract = state->extract;
	uint32_t *number = index_find(&state->activities, INDEX_KEY(activity.name, activity.kind));

	if (number)
		return *number;
	if (extract->activities.count >= MOST_ACTIVITIES && activity.kind != PART_MESSAGE)
		activity = (struct job_activity){ .name = "(other names)", .kind = activity.kind };
	number = index_get(&state->activities, INDEX_KEY(activity.name, activity.kind));
	if (!*number) {
		USE_ARENA(state->arena);

		activity.name = name_for_report(activity.name);
		*number = (uint32_t)extract->activities.count;
		ARRAY_APPEND(extract->activities, activity);
		if (activity.kind == PART_COMMAND) {
			activity.name = format_text("%s" QUEUED_SUFFIX, activity.name);
			ARRAY_APPEND(extract->activities, activity);
		}
	}
	return *number;
}

static struct process_state *process_of(struct extracting *state, uint32_t pid)
{
	struct process_state *process = index_get_by_word(&state->processes_by_pid, pid);

	if (!process->is_known) {
		*process = (struct process_state){
			.made = { .rank = state->trace->run->description.rank,
				  .first_thread = (uint32_t)state->threads.count,
				  .commands = { .file = state->file, .columns = WORK_COLUMNS } },
			.place = (uint32_t)state->processes.count,
			.is_known = true,
			.on_since = state->opens,
		};
		ARRAY_APPEND(state->processes, process);
	}
	return process;
}

static inline struct running_total *total_of(struct thread_state *thread, size_t activity)
{
	return span_state_of(&thread->totals, activity);
}

static void count_time(struct thread_state *thread, uint32_t activity, uint64_t end)
{
	total_of(thread, activity)->now += end - thread->covered;
	thread->covered = end;
}

static inline void add_segment(struct thread_state *thread, uint32_t activity, uint64_t end)
{
	if (end <= thread->covered)
		return;

	uint64_t *row = series_append(&thread->made.segments);

	row[SEGMENT_END] = end;
	row[SEGMENT_ACTIVITY] = activity;
	count_time(thread, activity, end);
}

/* Covers the time for which the thread was in no call. */
static inline void add_host_time(struct thread_state *thread, uint64_t end)
{
	if (unlikely(thread->process->is_off))
		add_segment(thread, ACTIVITY_NOT_RECORDED, end);
	else
		add_segment(thread,
			    thread->ranges.count ? thread->ranges.items[thread->ranges.count - 1]
						 : ACTIVITY_HOST,
			    end);
}

static NOT_INLINE void begin_thread(struct extracting *state, struct thread_state *thread,
				    const struct span *span)
{
	struct process_state *process = process_of(state, span->pid);
	uint64_t start = since_origin(state, span->start);

	*thread = (struct thread_state){
		.made = { .process = process->place,
			  .first = start,
			  .segments = { .file = state->file, .columns = SEGMENT_COLUMNS },
			  .ends = { .file = state->file, .columns = END_COLUMNS } },
		.place = (uint32_t)state->threads.count,
		.process = process,
		.totals.size = sizeof(struct running_total),
	};
	ARRAY_APPEND(state->threads, thread);
	ARRAY_APPEND(process->threads, thread);
	add_segment(thread, ACTIVITY_NOT_RECORDED,
		    state->extract->is_ring ? start : MIN(start, process->on_since));
}

static inline struct thread_state *thread_of(struct extracting *state, const struct span *span)
{
	struct thread_state *thread =
		span_state_of(&state->threads_by_number, span->thread->number);

	if (unlikely(!thread->process))
		begin_thread(state, thread, span);
	return thread;
}

static NOT_INLINE void learn_function(struct extracting *state, struct known_function *function,
				      const struct span *call)
{
	enum role role = span_role(call);
	struct job_activity activity = { .name = call->name, .kind = PART_CALL };

	function->role = role;
	function->communicates = backend_has_role(call->backend, ROLE_MESSAGE);
	if (function->communicates && role != ROLE_OTHER)
		activity.kind = PART_MESSAGE;
	if (function->communicates)
		activity.awaits = AWAITS_RANKS;
	else if (role == ROLE_WAIT || role == ROLE_POLL || role == ROLE_FREE)
		activity.awaits = AWAITS_ANY_COMMAND;
	else if (role == ROLE_TRANSFER || role == ROLE_SUBMIT)
		activity.awaits = AWAITS_OWN_COMMAND;
	function->activity = extracting_activity(state, activity);
}

/* No role marks the call that starts the backend. It is the longest before the first message. */
static void consider_as_start_up(const struct extracting *state, struct thread_state *thread)
{
	uint64_t time = thread->exit - thread->entry;

	if (thread->process->made.communicates || time < state->shortest_start_up ||
	    time < thread->made.work_start - thread->made.start_up_entry)
		return;
	thread->made.start_up_entry = thread->entry;
	thread->made.work_start = thread->exit;
	for (size_t i = 0; i < thread->totals.all.count; i++)
		total_of(thread, i)->at_start = total_of(thread, i)->now;
	FOR_EACH (of_command, thread->process->made.totals)
		of_command->in_work = 0;
}

void extracting_end_work(struct thread_state *thread, uint64_t entry, uint64_t exit)
{
	thread->made.work_end = entry;
	thread->ending_time = exit - entry;
	for (size_t i = 0; i < thread->totals.all.count; i++)
		total_of(thread, i)->at_end = total_of(thread, i)->now;
}

static void end_call(struct extracting *state, struct thread_state *thread, const struct span *call)
{
	struct known_function *function = &state->functions[call->call.function->index];
	uint64_t start = MAX(since_origin(state, call->start), thread->covered);
	uint64_t end = MAX(since_origin(state, call->end), start);

	if (unlikely(!function->activity))
		learn_function(state, function, call);
	if (unlikely(thread->probing.end || function->role == ROLE_WAIT ||
		     function->role == ROLE_POLL) &&
	    extracting_follow_probes(state, thread, function, start, end) &&
	    thread->made.segments.count &&
	    series_latest(&thread->made.segments)[SEGMENT_ACTIVITY] == function->activity) {
		series_latest(&thread->made.segments)[SEGMENT_END] = end;
		count_time(thread, function->activity, end);
	} else {
		add_host_time(thread, start);
		add_segment(thread, function->activity, end);
	}
	thread->entry = start;
	thread->made.last = thread->exit = end;
	thread->function = function;
	if (function->communicates) {
		thread->made.message_time += end - start;
		if (function->role == ROLE_OTHER)
			consider_as_start_up(state, thread);
	}
}

static void add_range(struct extracting *state, const struct span *range)
{
	if (!range->range.nests)
		return;

	struct thread_state *thread = thread_of(state, range);
	bool opens = range->state == SPAN_OPENING;

	if (!thread->depth)
		add_host_time(thread, since_origin(state, opens ? range->start : range->end));
	if (!opens) {
		thread->ranges.count -= range->state == SPAN_WHOLE && thread->ranges.count;
		return;
	}
	VECTOR_APPEND(thread->ranges,
		      extracting_activity(state, (struct job_activity){ .name = range->name,
									.kind = PART_HOST }));
}

/* A process that records only in regions was off before the first. */
static void switch_recording(struct extracting *state, const struct span *region)
{
	struct process_state *process = process_of(state, region->pid);
	bool opens = region->state == SPAN_OPENING;
	uint64_t now = since_origin(state, opens ? region->start : region->end);

	if (region->state == SPAN_UNFINISHED)
		return;
	process->is_off = opens;
	FOR_EACH (thread, process->threads)
		if (!(*thread)->depth)
			add_host_time(*thread, now);
	process->is_off = !opens;
	process->on_since = now;
}

static int by_end(const void *left, const void *right)
{
	return COMPARE(((const struct command_row *)left)->values[WORK_END],
		       ((const struct command_row *)right)->values[WORK_END]);
}

/* Those that end first. One that is learnt too late for its place is left out. */
static void store_commands(struct extracting *state, struct process_state *process, size_t count)
{
	USE_ARENA(state->arena);
	struct series *commands = &process->made.commands;
	struct command_row *rows = process->unsorted.items;

	ARRAY_SORT(process->unsorted, by_end);
	for (const struct command_row *row = rows; row < rows + count; row++)
		if (!commands->count || row->values[WORK_END] >= series_latest(commands)[WORK_END])
			memcpy(series_append(commands), row, sizeof(*row));
	VECTOR_DROP_FIRST(process->unsorted, count);
}

static void add_total(struct extracting *state, struct process_state *process, uint32_t activity,
		      uint64_t all, uint64_t in_work)
{
	USE_ARENA(state->arena);

	while (process->made.totals.count <= activity)
		ARRAY_APPEND(process->made.totals, (struct activity_total){ 0, 0 });
	process->made.totals.items[activity].all += all;
	process->made.totals.items[activity].in_work += in_work;
}

static void add_command(struct extracting *state, const struct span *command)
{
	struct thread_state *thread = thread_of(state, command);
	struct process_state *process = thread->process;
	uint64_t end = since_origin(state, command->end);
	uint64_t start = MIN(since_origin(state, command->start), end);
	uint64_t submission = MIN(since_origin(state, command->command.call_start), start);
	uint32_t activity = extracting_activity(
		state,
		(struct job_activity){ .name = command->name,
				       .kind = PART_COMMAND,
				       .is_kernel = command->command.kind == COMMAND_KERNEL });

	if (process->unsorted.count == MOST_UNSORTED_COMMANDS)
		store_commands(state, process, MOST_UNSORTED_COMMANDS / 2);
	VECTOR_APPEND(process->unsorted, (struct command_row){ { end, end - start, end - submission,
								 activity, thread->place } });
	add_total(state, process, activity, end - start, end - start);
}

static bool take(void *consumer, const struct span *span)
{
	struct extracting *state = consumer;

	/* What runs in it is the program's own code, whose calls count as outermost. */
	if (span->kind == SPAN_CALL && unlikely(span_role(span) == ROLE_REGION))
		return true;
	if (span->kind == SPAN_CALL) {
		struct thread_state *thread = thread_of(state, span);

		if (span->state == SPAN_OPENING)
			thread->depth++;
		else if (!thread->depth || !--thread->depth)
			end_call(state, thread, span);
	} else if (SPAN_BIT(span->kind) & COMMUNICATION_SPANS) {
		extracting_add_end(state, thread_of(state, span), span);
	} else if (span->kind == SPAN_COMMAND) {
		add_command(state, span);
	} else if (span->kind == SPAN_RANGE) {
		add_range(state, span);
	} else {
		switch_recording(state, span);
	}
	return true;
}

static struct extract *extract_of(const struct trace *trace, struct arena *arena)
{
	USE_ARENA(arena);
	const struct run *run = trace->run;
	struct extract *extract = allocate(sizeof(*extract));

	*extract = (struct extract){
		.hostname = keep_text(run->description.hostname),
		.backend_title = keep_text(backend_with_messages(trace)->title),
		.clock = trace->clock,
		.has_exact_rate = run->description.ended,
		.is_ring = run->dropped_packets,
	};
	ARRAY_APPEND(extract->activities,
		     (struct job_activity){ .name = NOT_RECORDED, .kind = PART_HOST });
	ARRAY_APPEND(extract->activities,
		     (struct job_activity){ .name = UNNAMED_HOST, .kind = PART_HOST });
	return extract;
}

struct span_consumer extract_begin(const struct trace *trace, struct arena *arena,
				   struct series_file *file)
{
	const struct run_clock *clock = &trace->clock;
	struct extracting *state = allocate(sizeof(*state));
	unsigned lasting = SPAN_BIT(SPAN_CALL) | SPAN_BIT(SPAN_RANGE) | SPAN_BIT(SPAN_RECORDING);
	struct periods periods;

	periods_begin(&periods, trace);
	*state = (struct extracting){
		.trace = trace,
		.extract = extract_of(trace, arena),
		.arena = arena,
		.file = file,
		.origin = clock->start.ticks,
		.opens = periods.start - MIN(periods.start, clock->start.ticks),
		.closes = periods.end - MIN(periods.end, clock->start.ticks),
		.short_gap = ns_to_ticks(SHORT_GAP_NS, clock->ns_per_tick),
		.longest_gap = ns_to_ticks(LONGEST_GAP_NS, clock->ns_per_tick),
		.shortest_start_up = ns_to_ticks(SHORTEST_START_UP_NS, clock->ns_per_tick),
		.functions = allocate(trace->schema.events.count * sizeof(*state->functions)),
		.activities.value_size = sizeof(uint32_t),
		.processes_by_pid.value_size = sizeof(struct process_state),
		.threads_by_number.size = sizeof(struct thread_state),
	};
	return (struct span_consumer){ lasting | SPAN_BIT(SPAN_COMMAND) |
					       (COMMUNICATION_SPANS &
						~SPAN_BIT(SPAN_CANCELLED_SEND)),
				       lasting, take, state };
}

/* Its list of blocks is copied out of the rank's arena. */
static struct series finished(struct series series)
{
	series_end(&series);

	size_t size = series.blocks.count * sizeof(*series.blocks.items);

	if (size)
		series.blocks.items = memcpy(allocate(size), series.blocks.items, size);
	return series;
}

static void finish_thread(struct extracting *state, struct thread_state *thread)
{
	struct thread_extract *made = &thread->made;

	if (!thread->ending_time)
		extracting_end_work(thread, made->last, made->last);
	made->setup_time = made->work_start - made->start_up_entry + thread->ending_time;
	add_host_time(thread, state->closes);
	state->extract->end = MAX(state->extract->end, thread->covered);
	for (uint32_t i = ACTIVITY_HOST; made->ends.count && i < thread->totals.all.count; i++) {
		const struct running_total *total = total_of(thread, i);
		uint64_t in_work = total->at_end - MIN(total->at_start, total->at_end);

		add_total(state, thread->process, i, total->now, in_work);
		made->work_time += in_work;
	}
	made->work_time -= MIN(made->work_time, thread->ending_time);
	free(thread->ranges.items);

	USE_ARENA(state->arena);

	made->segments = finished(made->segments);
	made->ends = finished(made->ends);
	ARRAY_APPEND(state->extract->threads, *made);
}

struct extract *extract_end(void *consumer)
{
	struct extracting *state = consumer;

	FOR_EACH (process, state->processes)
		extracting_finish_ends(state, *process);
	FOR_EACH (thread, state->threads)
		finish_thread(state, *thread);

	USE_ARENA(state->arena);

	FOR_EACH (each, state->processes) {
		struct process_state *process = *each;

		if (process->unsorted.count)
			store_commands(state, process, process->unsorted.count);
		free(process->unsorted.items);
		series_end(&process->made.commands);
		if (process->threads.count)
			process->made.first_thread = process->threads.items[0]->place;
		ARRAY_APPEND(state->extract->processes, process->made);
	}
	return state->extract;
}
