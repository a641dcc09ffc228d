/* Finds where in the user's code a thread was, from stacks and samples. */
#include "xprof/model/explain/window.h"
#include "xprof/model/tables/places.h"

#define SAMPLES_COMPARED 32
#define STEPS_TO_NEXT_STACK 64
/* A thread that is not sampled for so many periods was asleep. */
#define PERIODS_ASLEEP 4

sample_list *samples_of(struct window *window, uint32_t pid, uint32_t tid)
{
	size_t known = window->samples.count;
	sample_list *samples = index_get_by_word(&window->samples, (uint64_t)pid << 32 | tid);

	if (window->samples.count > known)
		ARRAY_APPEND(window->sample_lists, samples);
	return samples;
}

/* The frames from `call` inwards, if that is given, are the runtime's. */
static const struct frame *own_frame(const struct run *run, uint64_t id, const char *call)
{
	struct stack stack = *stacks_find(run->stacks, id);

	for (size_t i = 0; call && i < stack.frames.count; i++)
		if (!strcmp(stack.frames.items[i]->function, call))
			stack.frames.count = i;
	return stack_own_frame(&stack);
}

/* Of some that are spread evenly, a stack whose own frame is the commonest; or 0. */
static uint64_t commonest_stack(const struct run *run, const sample_list *samples, uint64_t from,
				uint64_t to, const char *call)
{
	size_t first = COUNT_WHILE(*samples, sample, sample->time < from);
	size_t count = MAX(COUNT_WHILE(*samples, sample, sample->time < to), first) - first;
	size_t compared = MIN(count, SAMPLES_COMPARED);
	const struct frame *frames[SAMPLES_COMPARED];
	uint64_t commonest = 0;
	size_t most = 0;

	for (size_t i = 0; i < compared; i++) {
		uint64_t stack = samples->items[first + i * count / compared].stack;
		size_t same = 0;

		frames[i] = own_frame(run, stack, call);
		for (size_t j = 0; j <= i; j++)
			same += frames[j] == frames[i];
		if (same > most) {
			most = same;
			commonest = stack;
		}
	}
	return commonest;
}

/* It has no stack unless the step is host code, and a call with a stack follows soon. */
static struct site site_of_next_call(const struct thread_steps *thread, const struct step *step)
{
	const struct step *end = thread->steps.items + thread->steps.count;
	struct site site = { .range = step->range };

	if (step->activity->kind != PART_HOST)
		return site;
	for (int i = 0; i < STEPS_TO_NEXT_STACK && step < end && !site.stack; i++)
		site.stack = (step++)->stack;
	site.is_before = site.stack;
	return site;
}

struct site site_of_step(struct window *window, const struct thread_steps *thread,
			 const struct step *step, uint64_t from, uint64_t to)
{
	const struct run *run = window->trace->run;
	struct site site = { .range = step->range, .stack = step->stack };

	from = MAX(from, step->start);
	to = MAX(from, MIN(to, step_end(thread, step)));
	if (!site.stack && run->description.sample_hz) {
		site.call = step->activity->kind == PART_CALL ? step->activity->name : NULL;
		site.stack = commonest_stack(
			run, samples_of(window, thread->thread->pid, thread->thread->tid), from, to,
			site.call);
		/* The line of the next call tells more. */
		if (site.stack && run->description.call_stacks &&
		    stack_hides_python(stacks_find(run->stacks, site.stack))) {
			struct site next = site_of_next_call(thread, step);

			if (next.stack && !stack_hides_python(stacks_find(run->stacks, next.stack)))
				return next;
		}
		if ((to - from) / window->microsecond * 1000 <
		    PERIODS_ASLEEP * description_sample_period_ns(&run->description))
			return site;
	}
	return !site.stack && run->description.call_stacks ? site_of_next_call(thread, step) : site;
}

struct place place_of_site(const struct run *run, struct site site)
{
	const struct frame *frame = site.stack ? own_frame(run, site.stack, site.call) : NULL;
	struct place place = { .range = site.range ? site.range->name : NULL };

	/* Where the interpreter was says nothing of the program. */
	if (frame && frame_is_of_interpreter(frame))
		return place;
	if (frame && frame->file[0])
		place.line = format_text("%s:%u", basename(frame->file), frame->line);
	else if (frame)
		place.line = function_short_name(frame->function);
	place.is_before = frame && site.is_before;
	return place;
}
