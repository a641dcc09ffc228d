#include "xprof/model/explain/results.h"

#include "xprof/model/explain/window.h"

static uint64_t ns_of(const struct window *window, uint64_t ticks)
{
	return ticks_to_ns(ticks, window->trace->clock.ns_per_tick);
}

/* Takes as much of `excess` from the part as that has. */
static void take_from(uint64_t *part, uint64_t *excess)
{
	uint64_t taken = MIN(*part, *excess);

	*part -= taken;
	*excess -= taken;
}

/* Rounding, and a toggle that a process notices only at its next call, leave a difference from the
 * recorded time. It goes to `rest`. */
static void add_device(struct explanation *explanation, const struct run *run,
		       struct device_use use, enum idle_cause rest)
{
	uint64_t sum = use.busy + device_idle_time(&use);
	uint64_t excess = sum - MIN(sum, run->recorded_ns);

	use.rank = run->description.rank;
	use.idle[rest] += run->recorded_ns - (sum - excess);
	for (size_t cause = 0; cause < IDLE_CAUSES; cause++)
		take_from(&use.idle[cause], &excess);
	take_from(&use.busy, &excess);
	ARRAY_APPEND(explanation->devices, use);
}

static void add_gaps(struct explanation *explanation, const struct window *window)
{
	const struct run *run = window->trace->run;

	for (const struct found_gap *gap = window->gaps;
	     gap < window->gaps + GAPS_KEPT && gap->length; gap++)
		ARRAY_APPEND(explanation->gaps,
			     (struct idle_gap){
				     .device = gap->device->name,
				     .rank = run->description.rank,
				     .start = ns_of(window, gap->start - window->periods.launch),
				     .time = ns_of(window, gap->length),
				     .cause = gap->filler.cause,
				     .name = gap->filler.activity->name,
				     .filled = ns_of(window, gap->filler.ticks),
				     .place = place_of_site(run, gap->filler.site),
			     });
}

void results_add_traced_devices(struct explanation *explanation, const struct window *window)
{
	FOR_EACH (each, window->devices) {
		const struct device_state *device = *each;
		struct device_use use = { .name = device->name,
					  .pid = device->pid,
					  .busy = ns_of(window, device->busy) };

		for (size_t cause = 0; cause < IDLE_CAUSES; cause++)
			use.idle[cause] = ns_of(window, device->idle[cause]);
		add_device(explanation, window->trace->run, use,
			   window->is_cut_short ? IDLE_UNKNOWN : IDLE_HOST);
	}
	add_gaps(explanation, window);
}

void results_add_counted_devices(struct explanation *explanation, const struct run *run)
{
	FOR_EACH (device, run->devices)
		add_device(explanation, run,
			   (struct device_use){ .name = (*device)->name,
						.pid = (*device)->process->pid,
						.busy = (*device)->busy_ns },
			   IDLE_UNKNOWN);
}

/* A call that waits takes no time of its own beside the path. */
static uint64_t hidden_ticks(const struct activity *activity)
{
	bool may_wait = activity->role == ROLE_WAIT || activity->role == ROLE_POLL ||
			activity->role == ROLE_TRANSFER;

	return may_wait ? 0 : activity->total - MIN(activity->total, activity->on_path);
}

static int by_falling_time(const void *left, const void *right)
{
	const struct path_part *a = left;
	const struct path_part *b = right;

	return COMPARE(b->time, a->time) ?: COMPARE(b->hidden, a->hidden) ?: COMPARE(a->kind, b->kind) ?: strcmp(a->name, b->name);
}

static void add_part(struct explanation *explanation, struct path_part part)
{
	if (!part.time && !part.hidden)
		return;
	explanation->path_time += part.time;
	ARRAY_APPEND(explanation->parts, part);
}

void results_add_path(struct explanation *explanation, const struct window *window)
{
	const struct run *run = window->trace->run;
	uint32_t rank = run->description.rank;

	FOR_EACH (each, window->activities) {
		const struct activity *activity = *each;

		if (activity != window->unnamed_host)
			add_part(explanation,
				 (struct path_part){ activity->kind, activity->name, rank,
						     ns_of(window, activity->on_path),
						     ns_of(window, hidden_ticks(activity)) });
		if (activity->queued_on_path)
			add_part(explanation,
				 (struct path_part){
					 activity->kind,
					 format_text("%s" QUEUED_SUFFIX, activity->name), rank,
					 ns_of(window, activity->queued_on_path), 0 });
	}

	/* The host's own time takes up the difference, as in add_device(). */
	uint64_t rest = run->recorded_ns - MIN(run->recorded_ns, explanation->path_time);

	if (window->is_cut_short)
		rest = MIN(rest, ns_of(window, window->unnamed_host->on_path));
	add_part(explanation, (struct path_part){ PART_HOST, UNNAMED_HOST, rank, rest, 0 });
	ARRAY_SORT(explanation->parts, by_falling_time);

	uint64_t excess = explanation->path_time - MIN(explanation->path_time, run->recorded_ns);

	explanation->path_time -= excess;
	FOR_EACH (part, explanation->parts)
		take_from(&part->time, &excess);
}
