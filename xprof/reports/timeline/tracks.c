/* The tracks of processes and threads, and the texts of stacks, each written on first use. */
#include "xprof/base/escape.h"
#include "xprof/reports/timeline/state.h"

/* Above the ids that Linux gives, and those that stand in for a process of another namespace. */
#define FIRST_SUBSTITUTE_ID (1u << 30)

struct process_track {
	uint64_t track;
	uint32_t shown_pid;
};

void timeline_begin_tracks(struct timeline *timeline)
{
	timeline->processes.value_size = sizeof(struct process_track);
	timeline->threads.value_size = sizeof(uint64_t);
	timeline->stacks.value_size = sizeof(struct stack_argument);
}

/* A viewer would take two hosts' processes or threads of one id for one, so the later gets another.
 */
static uint32_t shown_id(struct timeline *timeline, uint32_t id)
{
	if (timeline->job->is_single)
		return id;

	bool *is_used = index_get_by_word(&timeline->used_ids, id);

	if (*is_used)
		return FIRST_SUBSTITUTE_ID + timeline->substitute_ids++;
	*is_used = true;
	return id;
}

static const char *process_title(const struct timeline *timeline, uint32_t pid, bool has_own_id)
{
	const struct run *run = timeline->trace->run;
	const char *program = run_program_name(run, pid);
	const char *host = escape_invalid(run->description.hostname);
	const char *title = program ? format_text("%s on %s, process", program, host)
				    : format_text("%s, process", host);

	if (!timeline->job->is_single)
		title = format_text("Rank %u: %s", run->description.rank, title);
	/* The viewer adds the id that it is given. */
	return has_own_id ? title : format_text("%s %u, shown as", title, pid);
}

static const struct process_track *process_of(struct timeline *timeline, uint32_t pid)
{
	struct process_track *process = index_get_by_word(&timeline->processes, pid);

	if (!process->track) {
		process->shown_pid = shown_id(timeline, pid);
		process->track = perfetto_process_track(
			&timeline->writer, process->shown_pid,
			timeline->trace->run->description.rank,
			process_title(timeline, pid, process->shown_pid == pid));
	}
	return process;
}

uint64_t timeline_process_track(struct timeline *timeline, uint32_t pid)
{
	return process_of(timeline, pid)->track;
}

uint64_t timeline_thread_track(struct timeline *timeline, uint32_t pid, uint32_t tid)
{
	uint64_t *track = index_get_by_word(&timeline->threads, (uint64_t)pid << 32 | tid);

	if (!*track) {
		uint32_t shown_pid = process_of(timeline, pid)->shown_pid;
		const char *name = run_thread_name(timeline->trace->run, pid, tid);

		*track = perfetto_thread_track(&timeline->writer, shown_pid,
					       tid == pid ? shown_pid : shown_id(timeline, tid),
					       name ? name : "Host thread");
	}
	return *track;
}

struct stack_argument timeline_stack(struct timeline *timeline, uint64_t id)
{
	if (!id)
		return (struct stack_argument){ 0, 0 };

	struct stack_argument *stack = index_get_by_word(&timeline->stacks, id);

	if (!stack->name) {
		stack->name = perfetto_name(&timeline->writer, "stack");
		stack->text = perfetto_shared_text(
			&timeline->writer,
			stack_text(stacks_find(timeline->trace->run->stacks, id), "\n"));
	}
	return *stack;
}

void timeline_add_stack(struct timeline *timeline, struct stack_argument stack)
{
	if (stack.name)
		perfetto_number(&timeline->writer, stack.name, ARGUMENT_SHARED_TEXT, stack.text);
}
