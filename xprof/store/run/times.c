#include "xprof/store/run/reading.h"

#include <stdlib.h>
#include <sys/param.h>

/* Times that differ by less are the same, but for when they were read. */
#define SAME_TIME_NS 100000

static uint64_t last_seen_ns(const struct run *run)
{
	uint64_t seen = run->seen_ns;

	FOR_EACH (process, run->processes) {
		uint64_t until = (*process)->running ? clock_monotonic_ns()
						     : (*process)->switch_time.counted_until_ns;

		seen = MAX(seen, until);
	}
	FOR_EACH (thread, run->threads)
		seen = MAX(seen, (*thread)->call_start_ns);
	return seen;
}

/* A process that never set the toggle itself counts until the run's end, as the wall time does. */
static struct switch_time up_to_the_end(const struct run *run, const struct process *process)
{
	struct switch_time time = process->switch_time;
	bool ends_early = time.was_set && process->exited && process->exit.ns < run->seen_ns;

	switch_time_advance(&time, &run->schedule, run->last_control,
			    ends_early ? process->exit.ns : run->seen_ns);
	return time;
}

static int by_first_on(const void *left, const void *right)
{
	return COMPARE(((const struct switch_time *)left)->first_on_ns,
		       ((const struct switch_time *)right)->first_on_ns);
}

/* Only the sum and the ends of each process's periods are known. So where those of two processes
 * interleave, they are taken to overlap as much as they can. */
static uint64_t time_of_any(struct switch_time *times, size_t count)
{
	uint64_t total = 0;
	uint64_t covered_until = 0;

	qsort(times, count, sizeof(*times), by_first_on);
	for (const struct switch_time *time = times; time < times + count; time++) {
		uint64_t shared_until = MIN(time->last_on_ns, covered_until);
		uint64_t shared =
			shared_until > time->first_on_ns ? shared_until - time->first_on_ns : 0;

		if (shared > total)
			shared = total;
		if (time->on_ns > shared)
			total += time->on_ns - shared;
		if (time->on_ns)
			covered_until = MAX(covered_until, time->last_on_ns);
	}
	return total;
}

static uint64_t recorded_time(const struct run *run)
{
	ARRAY(struct switch_time) times = { 0 };

	FOR_EACH (process, run->processes)
		if ((*process)->switch_time.is_in_use)
			ARRAY_APPEND(times, up_to_the_end(run, *process));
	if (times.count)
		return time_of_any(times.items, times.count);

	bool starts_on =
		!run->description.start_paused && !scope_has(&run->scope, GLOB_CAPTURE_RANGE);

	return up_to_the_end(run, &(struct process){ .switch_time = { .is_on = starts_on } }).on_ns;
}

/* Makes the schedule what it would have been with the replay's options. */
static void narrow_window(struct run *run)
{
	struct window_request *window = &run->replay_window;
	struct schedule *schedule = &run->schedule;
	uint64_t launch_ns = run->seen_ns - MIN(run->wall_ns, run->seen_ns);
	uint64_t start_ns = MAX(launch_ns, schedule->opens_ns);
	uint64_t end_ns =
		schedule->closes_ns ? MIN(schedule->closes_ns, run->seen_ns) : run->seen_ns;

	window->follows_switch = start_ns + run->recorded_ns + SAME_TIME_NS < end_ns ||
				 scope_has(run->replay_filter, GLOB_CAPTURE_RANGE);
	if (window->duration_ns)
		end_ns = MIN(end_ns, launch_ns + window->delay_ns + window->duration_ns);
	schedule->opens_ns = MIN(MAX(start_ns, launch_ns + window->delay_ns), run->seen_ns);
	schedule->closes_ns = MAX(schedule->opens_ns, end_ns);
	run->recorded_ns = window->follows_switch ? 0 : schedule->closes_ns - schedule->opens_ns;
	/* What a process does after the run's end is kept, as it is without a window. */
	if (schedule->opens_ns < run->seen_ns && schedule->closes_ns == run->seen_ns)
		schedule->closes_ns = 0;
}

void run_find_times(struct run *run)
{
	const struct description *description = &run->description;
	/* Format 1 has no schedule. */
	bool has_schedule = run->schedule.launch_ns;

	run->seen_ns = description->ended ? description->end.ns : last_seen_ns(run);
	if (has_schedule && description->ended)
		run->schedule.launch_ns = description->end.ns - description->wall_ns;
	else if (has_schedule)
		run->wall_ns = MAX(run->seen_ns, run->schedule.launch_ns) - run->schedule.launch_ns;
	run->recorded_ns = has_schedule ? recorded_time(run) : run->wall_ns;
	if (run->recorded_ns > run->wall_ns)
		run->recorded_ns = run->wall_ns;
	if (run->replay_window.is_given)
		narrow_window(run);
}
