#include "xprof/model/job/whole.h"

void whole_begin(struct job_data *job)
{
	job->whole->stacks = allocate(sizeof(*job->whole->stacks));
	job->whole->description.samples.lost = 0;
	job->places.value_size = sizeof(size_t);
}

static void add_stacks(struct stacks *sum, const struct stacks *stacks)
{
	FOR_EACH (each, stacks->all) {
		struct stack stack = *stacks_find(sum, (*each)->id);

		if (!stack.id) {
			stack = (struct stack){ .id = (*each)->id, .is_cut = (*each)->is_cut };
			FOR_EACH (frame, (*each)->frames)
				ARRAY_APPEND(stack.frames, stacks_frame(sum, **frame));
		}
		stack.samples = (*each)->samples;
		stacks_add(sum, stack);
	}
}

/* Where the whole has that row's time from that stack: from 1, or 0 for nowhere yet.
 * NULL if the backend is not shown. */
static size_t *place_of(struct job_data *job, enum section section, const char *backend,
			const char *name, uint64_t stack)
{
	uintptr_t shown = (uintptr_t)backends_find(job->reading.shown, backend);

	return shown ? index_get(&job->places, INDEX_KEY(name, section, shown, stack)) : NULL;
}

static void add_caller(struct job_data *job, const struct caller *caller)
{
	struct run *whole = job->whole;
	size_t *place =
		place_of(job, caller->section, caller->backend, caller->name, caller->stack);

	if (!place)
		return;
	if (!*place) {
		ARRAY_APPEND(whole->callers, (struct caller){ .section = caller->section,
							      .backend = keep_text(caller->backend),
							      .name = keep_text(caller->name),
							      .stack = caller->stack });
		*place = whole->callers.count;
	}
	whole->callers.items[*place - 1].calls += caller->calls;
	whole->callers.items[*place - 1].total += caller->total;
	whole->callers.items[*place - 1].not_freed += caller->not_freed;
}

/* A command's time from all stacks and from none. Its key is that of no caller. */
static void add_device_time(struct job_data *job, const struct measure *measure)
{
	struct run *whole = job->whole;
	size_t *place = place_of(job, SECTION_COUNT, measure->backend, measure->name, 0);

	if (!place)
		return;
	if (!*place) {
		ARRAY_APPEND(whole->measures,
			     (struct measure){ .section = SECTION_DEVICE,
					       .backend = keep_text(measure->backend),
					       .name = keep_text(measure->name) });
		*place = whole->measures.count;
	}
	whole->measures.items[*place - 1].statistics.total += measure->statistics.total;
}

void whole_add_rank(struct job_data *job, const struct run *run)
{
	struct run *whole = job->whole;

	add_stacks(whole->stacks, run->stacks);
	whole->description.samples.lost += run->description.samples.lost;
	if (run->description.sample_hz)
		whole->description.sample_hz = run->description.sample_hz;
	FOR_EACH (caller, run->callers)
		add_caller(job, caller);
	FOR_EACH (measure, run->measures)
		if (measure->section == SECTION_DEVICE)
			add_device_time(job, measure);
	FOR_EACH (damage, run->damage)
		ARRAY_APPEND(whole->damage, keep_text(*damage));
}

void whole_end(struct job_data *job)
{
	const struct merge *merge = &job->merge;
	struct run *whole = job->whole;

	whole->description.ended = !job->missing.count;
	whole->description.exit_status = (int)merge->totals.exit_status;
	whole->description.discarded_events = 0;
	whole->wall_ns = merge->totals.wall_ns;
	whole->recorded_ns = merge->totals.recorded_ns;
	whole->hashing_ns = merge->totals.hashing_ns;
	whole->lost_records = merge->totals.lost_records;
	whole->toggle_starts = merge->totals.toggle_starts;
	whole->toggle_stops = merge->totals.toggle_stops;
}
