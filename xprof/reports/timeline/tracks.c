/* The tracks of processes and threads, and the texts of stacks, each written on first use. */
#include "xprof/base/escape.h"
#include "xprof/reports/timeline/state.h"

void timeline_begin_tracks(struct timeline *timeline)
{
	timeline->processes.value_size = sizeof(uint64_t);
	timeline->threads.value_size = sizeof(uint64_t);
	timeline->stacks.value_size = sizeof(struct stack_argument);
}

uint64_t timeline_process_track(struct timeline *timeline, uint32_t pid)
{
	const struct description *run = &timeline->trace->run->description;
	uint64_t *track = index_get_by_word(&timeline->processes, pid);

	/* Perfetto would take two hosts' processes of one id for one. */
	if (!*track && timeline->host_track)
		*track = perfetto_ordered_track(&timeline->writer, timeline->host_track,
						format_text("Rank %u, process %u", run->rank, pid),
						run->rank);
	if (!*track)
		*track = perfetto_process_track(
			&timeline->writer, pid,
			format_text("%s, process", escape_invalid(run->hostname)));
	return *track;
}

uint64_t timeline_thread_track(struct timeline *timeline, uint32_t pid, uint32_t tid)
{
	uint64_t *track = index_get_by_word(&timeline->threads, (uint64_t)pid << 32 | tid);

	if (!*track) {
		uint64_t process = timeline_process_track(timeline, pid);
		const char *name = run_thread_name(timeline->trace->run, pid, tid);

		name = name ? name : "Host thread";
		*track = timeline->host_track
				 ? perfetto_track(&timeline->writer, process,
						  format_text("%s %u", name, tid))
				 : perfetto_thread_track(&timeline->writer, pid, tid, name);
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
