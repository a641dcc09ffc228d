/* The CPU's samples, as nested slices: a frame lasts for as long as a thread's samples have it. */
#include <errno.h>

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
	for (size_t depth = shared; depth < depth_of(thread->open); depth++) {
		perfetto_slice(writer, SLICE_END, thread->track, ns, 0);
		perfetto_slice_done(writer);
	}
	for (size_t depth = shared; depth < depth_of(next); depth++) {
		uint64_t name = perfetto_name(writer, name_at(next, depth));

		perfetto_slice(writer, SLICE_BEGIN, thread->track, ns, name);
		perfetto_slice_done(writer);
	}
	thread->open = next;
}

/* A sample stands for the period before it.
 * After a longer gap the thread was not running all the time. */
static void add_sample(struct timeline *timeline, struct sample_track *thread,
		       const struct stored_sample *sample)
{
	struct run *run = timeline->trace->run;
	uint64_t period = description_sample_period_ns(&run->description);
	uint64_t ns = sample->ns - run->description.clock.start.ns;

	if (ns < thread->end_ns)
		ns = thread->end_ns;
	if (!thread->open || ns - thread->end_ns > period + period / 2) {
		change_stack(timeline, thread, NULL, thread->end_ns);
		thread->end_ns = ns > period ? ns - period : 0;
	}
	change_stack(timeline, thread, stacks_find(run->stacks, sample->stack), thread->end_ns);
	thread->end_ns = ns;
}

void timeline_add_samples(struct timeline *timeline)
{
	struct run *run = timeline->trace->run;

	if (run->description.ring_bytes)
		return;

	struct index tracks = { .value_size = sizeof(struct sample_track) };
	ARRAY(struct sample_track *) threads = { 0 };
	struct stored_sample sample;
	uint64_t count = 0;
	FILE *file = run->description.samples.taken
			     ? fopen(format_text("%s/" RUN_SAMPLES_FILE, run->directory), "re")
			     : NULL;

	for (; file && fread(&sample, sizeof(sample), 1, file) &&
	       buffer_drain(&timeline->writer.out, timeline->stream, false);
	     count++) {
		struct sample_track *thread =
			index_get_by_word(&tracks, (uint64_t)sample.pid << 32 | sample.tid);

		if (!thread->track) {
			thread->track = perfetto_track(
				&timeline->writer,
				timeline_thread_track(timeline, sample.pid, sample.tid),
				"CPU samples");
			ARRAY_APPEND(threads, thread);
		}
		add_sample(timeline, thread, &sample);
	}
	FOR_EACH (thread, threads)
		change_stack(timeline, *thread, NULL, (*thread)->end_ns);
	if (count < run->description.samples.taken && !ferror(timeline->stream))
		run_note_damage(run, RUN_SAMPLES_FILE, file ? "it is cut short" : strerror(errno));
	if (file)
		fclose(file);
}
