/* The CPU's samples, as nested slices: a frame lasts for as long as a thread's samples have it. */
#include "xprof/reports/timeline/state.h"

/* A thread that the scheduler sets aside is back within this time, as a rule. */
#define LONGEST_PREEMPTION_NS 50000000

struct sample_track {
	uint64_t track;
	const struct stack *latest;
	size_t depth; /* how many of its frames are open */
	uint64_t end_ns;
};

static size_t depth_of(const struct stack *stack)
{
	return stack->is_cut + stack->frames.count;
}

static const char *name_at(const struct stack *stack, size_t depth)
{
	return stack->is_cut && !depth ? CUT_STACK_MARK
				       : stack->frames.items[depth - stack->is_cut]->function;
}

static size_t shared_depth(const struct sample_track *thread, const struct stack *next)
{
	size_t shared = 0;

	while (shared < thread->depth && shared < depth_of(next) &&
	       !strcmp(name_at(thread->latest, shared), name_at(next, shared)))
		shared++;
	return shared;
}

static void close_frames(struct timeline *timeline, struct sample_track *thread, size_t kept)
{
	for (; thread->depth > kept; thread->depth--)
		perfetto_end_slice(&timeline->writer, thread->track, thread->end_ns);
}

static void open_frames(struct timeline *timeline, struct sample_track *thread,
			const struct stack *next, uint64_t ns)
{
	struct perfetto *writer = &timeline->writer;

	for (; thread->depth < depth_of(next); thread->depth++) {
		uint64_t name = perfetto_name(writer, name_at(next, thread->depth));

		perfetto_slice(writer, SLICE_BEGIN, thread->track, ns, name, CATEGORY_SAMPLE);
		perfetto_slice_done(writer);
	}
	thread->latest = next;
}

void timeline_begin_samples(struct timeline *timeline)
{
	timeline->samples.value_size = sizeof(struct sample_track);
	timeline->sample_groups.value_size = sizeof(uint64_t);
}

/* A viewer opens a process at the start only if it is the only one. So the samples of a process
 * that made no call, such as a compiler that the runtime ran, are shown under the first that made
 * one. */
static uint32_t shown_under(const struct run *run, uint32_t pid)
{
	FOR_EACH (process, run->processes)
		if ((*process)->pid == pid)
			return pid;
	return run->processes.count ? run->processes.items[0]->pid : pid;
}

/* Stacks are hundreds of rows deep, so they are in a group, which a viewer shows closed. Its name
 * sorts it after the queues. */
static uint64_t group_of(struct timeline *timeline, uint32_t pid)
{
	uint64_t *group = index_get_by_word(&timeline->sample_groups, pid);

	if (!*group)
		*group = perfetto_track(&timeline->writer, timeline_process_track(timeline, pid),
					"Samples of the CPU");
	return *group;
}

static struct sample_track *track_of(struct timeline *timeline, const struct span *span)
{
	struct sample_track *thread =
		index_get_by_word(&timeline->samples, (uint64_t)span->pid << 32 | span->tid);

	if (thread->track)
		return thread;

	const struct run *run = timeline->trace->run;
	uint32_t pid = shown_under(run, span->pid);
	const char *name = run_thread_name(run, span->pid, span->tid);
	const char *title = format_text("%s %u", name ? name : "Host thread", span->tid);

	if (pid != span->pid)
		title = format_text("Other process %u, thread %u", span->pid, span->tid);
	thread->track = perfetto_track(&timeline->writer, group_of(timeline, pid), title);
	ARRAY_APPEND(timeline->all_samples, thread);
	return thread;
}

/* A sample stands for the period before it. Over a longer gap the thread did not run: if that was
 * short, the frames that are on both sides of it stay open. */
void timeline_add_sample(struct timeline *timeline, const struct span *span)
{
	struct run *run = timeline->trace->run;
	struct sample_track *thread = track_of(timeline, span);
	const struct stack *stack = stacks_find(run->stacks, span->stack);
	uint64_t period = description_sample_period_ns(&run->description);
	uint64_t ns = span->sample_ns > thread->end_ns ? span->sample_ns : thread->end_ns;
	uint64_t gap = ns - thread->end_ns;
	bool has_paused = gap > period + period / 2;
	bool has_slept = has_paused && gap > period + LONGEST_PREEMPTION_NS;

	close_frames(timeline, thread, has_slept ? 0 : shared_depth(thread, stack));
	open_frames(timeline, thread, stack, has_paused ? ns - period : thread->end_ns);
	thread->end_ns = ns;
}

void timeline_end_samples(struct timeline *timeline)
{
	FOR_EACH (thread, timeline->all_samples)
		close_frames(timeline, *thread, 0);
}
