/* The CPU's samples, as nested slices: a frame lasts for as long as a thread's samples have it. */
#include "xprof/reports/timeline/state.h"

struct sample_track {
	uint64_t track;
	const struct stack *open; /* NULL between runs of samples */
	uint64_t end_ns;
};

static size_t depth_of(const struct stack *stack)
{
	return stack ? stack->is_cut + stack->frames.count : 0;
}

static const char *name_at(const struct stack *stack, size_t depth)
{
	return stack->is_cut && !depth ? CUT_STACK_MARK
				       : stack->frames.items[depth - stack->is_cut]->function;
}

static void change_stack(struct timeline *timeline, struct sample_track *thread,
			 const struct stack *next, uint64_t ns)
{
	struct perfetto *writer = &timeline->writer;
	size_t shared = 0;

	while (shared < depth_of(thread->open) && shared < depth_of(next) &&
	       !strcmp(name_at(thread->open, shared), name_at(next, shared)))
		shared++;
	for (size_t depth = shared; depth < depth_of(thread->open); depth++)
		perfetto_end_slice(writer, thread->track, ns);
	for (size_t depth = shared; depth < depth_of(next); depth++) {
		uint64_t name = perfetto_name(writer, name_at(next, depth));

		perfetto_slice(writer, SLICE_BEGIN, thread->track, ns, name);
		perfetto_slice_done(writer);
	}
	thread->open = next;
}

void timeline_begin_samples(struct timeline *timeline)
{
	timeline->samples.value_size = sizeof(struct sample_track);
}

static struct sample_track *track_of(struct timeline *timeline, const struct span *span)
{
	struct sample_track *thread =
		index_get_by_word(&timeline->samples, (uint64_t)span->pid << 32 | span->tid);

	if (!thread->track) {
		thread->track = perfetto_track(
			&timeline->writer, timeline_thread_track(timeline, span->pid, span->tid),
			"CPU samples");
		ARRAY_APPEND(timeline->all_samples, thread);
	}
	return thread;
}

/* A sample stands for the period before it. After a longer gap the thread had paused. */
void timeline_add_sample(struct timeline *timeline, const struct span *span)
{
	struct run *run = timeline->trace->run;
	struct sample_track *thread = track_of(timeline, span);
	uint64_t period = description_sample_period_ns(&run->description);
	uint64_t ns = span->sample_ns > thread->end_ns ? span->sample_ns : thread->end_ns;

	if (!thread->open || ns - thread->end_ns > period + period / 2) {
		change_stack(timeline, thread, NULL, thread->end_ns);
		thread->end_ns = ns > period ? ns - period : 0;
	}
	change_stack(timeline, thread, stacks_find(run->stacks, span->stack), thread->end_ns);
	thread->end_ns = ns;
}

void timeline_end_samples(struct timeline *timeline)
{
	FOR_EACH (thread, timeline->all_samples)
		change_stack(timeline, *thread, NULL, (*thread)->end_ns);
}
