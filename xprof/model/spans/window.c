/*
 * --delay, --duration and --capture-range on a replay. Events are dropped as the tracer would have
 * dropped them: a call or a range goes by its start, and a command by its submission.
 */
#include <sys/param.h>

#include "utils/format/range_names.h"
#include "xprof/model/spans/reader.h"

struct period {
	uint64_t start, end;
};

typedef ARRAY(struct period) period_list;

struct process_window {
	struct span at; /* its first event's */
	bool is_known;
	bool was_switched_off; /* when it was recorded */
	unsigned open_ranges;  /* that match */
	period_list captured;
	bool is_on;
	uint64_t on_since, seen_until;
};

struct replay_window {
	struct period open;
	struct scope *scope; /* NULL without --capture-range */
	struct index by_pid;
	ARRAY(struct process_window *) processes;
	period_list recorded; /* of any process */
};

static uint64_t ticks_at(const struct run_clock *clock, uint64_t monotonic_ns)
{
	uint64_t ns = monotonic_ns - MIN(monotonic_ns, clock->start.ns);

	return run_clock_ticks(clock, ns);
}

void spans_begin_window(struct span_reader *reader)
{
	const struct run *run = reader->trace->run;
	const struct run_clock *clock = &reader->trace->clock;

	if (!run->replay_window.is_given)
		return;
	reader->window = allocate(sizeof(*reader->window));
	*reader->window = (struct replay_window){
		.open = { ticks_at(clock, run->schedule.opens_ns),
			  run->schedule.closes_ns ? ticks_at(clock, run->schedule.closes_ns)
						  : UINT64_MAX },
		.scope = scope_has(run->replay_filter, GLOB_CAPTURE_RANGE) ? run->replay_filter
									   : NULL,
		.by_pid.value_size = sizeof(struct process_window),
	};
}

static int by_place(const void *ticks, const void *item)
{
	const struct period *period = item;

	return *(const uint64_t *)ticks < period->start ? -1
							: *(const uint64_t *)ticks > period->end;
}

bool spans_window_has(struct span_reader *reader, uint32_t pid, uint64_t ticks)
{
	struct replay_window *window = reader->window;

	if (!window)
		return true;
	if (ticks < window->open.start || ticks >= window->open.end)
		return false;
	if (!window->scope)
		return true;

	const struct process_window *process = index_get_by_word(&window->by_pid, pid);

	return process->captured.count &&
	       bsearch(&ticks, process->captured.items, process->captured.count,
		       sizeof(struct period), by_place);
}

static struct window_part captured_part(const period_list *captured, uint64_t start, uint64_t end)
{
	struct window_part part = { 0 };

	for (size_t i = captured->count; i-- > 0 && captured->items[i].end > start;) {
		uint64_t from = MAX(captured->items[i].start, start);
		uint64_t to = MIN(captured->items[i].end, end);

		if (to > from)
			part = (struct window_part){ part.ticks + to - from, MAX(part.end, to) };
	}
	return part;
}

/* Of several processes with ranges, the one that has the most decides. */
struct window_part spans_window_part(const struct span_reader *reader, uint64_t start, uint64_t end)
{
	const struct replay_window *window = reader->window;
	struct window_part most = { 0 };

	start = MAX(start, window->open.start);
	end = MIN(end, window->open.end);
	if (!window->scope && end > start)
		return (struct window_part){ end - start, end };
	FOR_EACH (process, window->processes) {
		struct window_part part = captured_part(&(*process)->captured, start, end);

		most = part.ticks > most.ticks ? part : most;
	}
	return most;
}

static void update_switch(struct span_reader *reader, struct process_window *process,
			  uint64_t ticks)
{
	struct replay_window *window = reader->window;
	bool is_on = ticks >= window->open.start && ticks < window->open.end &&
		     !process->was_switched_off && (!window->scope || process->open_ranges);

	if (is_on == process->is_on)
		return;
	process->is_on = is_on;
	if (is_on)
		process->on_since = ticks;
	else
		ARRAY_APPEND(window->recorded, (struct period){ process->on_since, ticks });
	process->at.start = process->at.end = ticks;
	spans_add_toggle(reader, &process->at, is_on);
	if (is_on)
		spans_give_withheld_allocations(reader, process->at.pid, ticks);
}

/* The window opens and closes between events. */
static void pass_time(struct span_reader *reader, struct process_window *process, uint64_t ticks)
{
	const struct period *open = &reader->window->open;

	if (process->seen_until < open->start && ticks >= open->start)
		update_switch(reader, process, open->start);
	if (process->seen_until < open->end && ticks >= open->end)
		update_switch(reader, process, open->end);
	process->seen_until = MAX(process->seen_until, ticks);
}

/* By its whole name, or by the one that the tally shows. */
static bool captures(struct span_reader *reader, const struct event *event)
{
	const char *name = event_text(event, FIELD_NAME);
	size_t folded = range_name_folded_length(name, strlen(name));

	reader->domain.size = 0;
	buffer_add(&reader->domain, name, folded);
	buffer_add(&reader->domain, "", 1);
	return scope_captures(reader->window->scope, name) ||
	       (name[folded] && scope_captures(reader->window->scope, reader->domain.bytes));
}

static void follow_switch(struct span_reader *reader, struct process_window *process,
			  const struct event *event)
{
	enum event_class class = event->type->class;
	bool opens = class == CLASS_RANGE_PUSH || class == CLASS_RANGE_START;
	bool ends = class == CLASS_RANGE_POP || class == CLASS_RANGE_END;

	if (class == CLASS_TOGGLE_START || class == CLASS_TOGGLE_STOP)
		process->was_switched_off = class == CLASS_TOGGLE_STOP;
	else if (!(opens || ends) || !reader->window->scope || !captures(reader, event))
		return;
	else if (opens && !process->open_ranges++)
		ARRAY_APPEND(process->captured, (struct period){ event->ticks, UINT64_MAX });
	else if (ends && process->open_ranges && !--process->open_ranges)
		process->captured.items[process->captured.count - 1].end = event->ticks;
	update_switch(reader, process, event->ticks);
}

static struct process_window *
process_of(struct span_reader *reader, const struct thread_state *thread, const struct event *first)
{
	struct process_window *process = index_get_by_word(&reader->window->by_pid, first->vpid);
	enum event_class class = first->type->class;

	if (process->is_known)
		return process;
	*process = (struct process_window){
		.at = { .thread = &thread->thread,
			.pid = first->vpid,
			.tid = first->vtid,
			.backend = "",
			.name = "" },
		.is_known = true,
		.was_switched_off = class == CLASS_TOGGLE_START || class == CLASS_TOGGLE_STOP,
	};
	ARRAY_APPEND(reader->window->processes, process);
	return process;
}

/* A thread's open calls are the bits of a word, the innermost lowest. */
static bool keeps_call(struct thread_state *thread, const struct event *event, bool is_inside)
{
	if (event->type->class == CLASS_ENTRY) {
		thread->kept_calls = thread->kept_calls << 1 | is_inside;
		thread->next_stack = is_inside ? thread->next_stack : 0;
		return is_inside;
	}
	thread->last_call_is_kept = thread->kept_calls & 1;
	thread->kept_calls >>= 1;
	return thread->last_call_is_kept;
}

static size_t field_of_start(enum event_class class)
{
	return class == CLASS_COMMAND	  ? COMMAND_SUBMIT_TIME
	       : class == CLASS_DATA	  ? DATA_SUBMIT_TIME
	       : class == CLASS_RANGE_POP ? RANGE_POP_START_TIME
					  : RANGE_END_START_TIME;
}

enum window_verdict spans_window_judge(struct span_reader *reader, struct thread_state *thread,
				       const struct event *event)
{
	enum event_class class = event->type->class;

	if (thread) {
		struct process_window *process = process_of(reader, thread, event);

		pass_time(reader, process, event->ticks);
		follow_switch(reader, process, event);
		thread->last_ticks = event->ticks;
	}

	bool is_inside = spans_window_has(reader, event->vpid, event->ticks);

	switch (thread ? class : CLASS_TRACEPOINT) {
	case CLASS_ENTRY:
	case CLASS_EXIT:
		return keeps_call(thread, event, is_inside) ? WINDOW_KEEPS : WINDOW_DROPS;
	case CLASS_SUBMIT:
	case CLASS_TRAFFIC:
	case CLASS_BUILD:
	case CLASS_MESSAGE_SEND:
	case CLASS_MESSAGE_POST:
	case CLASS_MESSAGE_RECEIVE:
	case CLASS_MESSAGE_COLLECTIVE:
	case CLASS_MESSAGE_COMPLETE:
	case CLASS_MESSAGE_CANCEL:
		return thread->last_call_is_kept ? WINDOW_KEEPS : WINDOW_DROPS;
	case CLASS_COMMAND:
	case CLASS_DATA:
	case CLASS_RANGE_POP:
	case CLASS_RANGE_END:
		return spans_window_has(reader, event->vpid,
					event_number(event, field_of_start(class)))
			       ? WINDOW_KEEPS
			       : WINDOW_DROPS;
	case CLASS_TOGGLE_START:
	case CLASS_TOGGLE_STOP:
		return is_inside ? WINDOW_ONLY_LISTS : WINDOW_DROPS;
	/* Later events may depend on these. */
	case CLASS_RANGE_PATH:
	case CLASS_STACK:
	case CLASS_ALLOCATE:
	case CLASS_FREE:
	case CLASS_MESSAGE_NUMBER:
	case CLASS_GAP:
	case CLASS_CALLS_LEFT:
		return is_inside ? WINDOW_KEEPS : WINDOW_HIDES;
	case CLASS_PUBLISHED:
		if (!is_inside && !strcmp(event_text(event, PUBLISHED_TYPE), "end"))
			return WINDOW_HIDES;
		return is_inside ? WINDOW_KEEPS : WINDOW_DROPS;
	default:
		return is_inside ? WINDOW_KEEPS : WINDOW_DROPS;
	}
}

static int by_start(const void *left, const void *right)
{
	return COMPARE(((const struct period *)left)->start, ((const struct period *)right)->start);
}

void spans_end_window(struct span_reader *reader)
{
	struct replay_window *window = reader->window;
	struct run *run = reader->trace->run;
	uint64_t covered_until = 0;
	uint64_t ticks = 0;

	if (!window)
		return;

	uint64_t end = ticks_at(&reader->trace->clock, run->seen_ns);

	FOR_EACH (process, window->processes) {
		pass_time(reader, *process, end);
		if ((*process)->is_on)
			ARRAY_APPEND(window->recorded,
				     (struct period){ (*process)->on_since, end });
	}
	ARRAY_SORT(window->recorded, by_start);
	FOR_EACH (period, window->recorded) {
		ticks += MAX(period->end, covered_until) -
			 MIN(MAX(period->start, covered_until), MAX(period->end, covered_until));
		covered_until = MAX(covered_until, period->end);
	}
	if (run->replay_window.follows_switch)
		run->recorded_ns =
			MIN(ticks_to_ns(ticks, reader->trace->clock.ns_per_tick), run->wall_ns);
}
