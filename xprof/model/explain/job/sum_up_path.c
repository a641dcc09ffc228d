/*
 * The critical path is walked back from the job's end. It stays on a thread until that thread
 * waited: for another rank, on whose thread it goes on; or for a command, from which it goes to the
 * command before, and in the end to the call that submitted one to an idle device.
 */
#include <sys/param.h>

#include "xprof/model/explain/job/state.h"

/* How many of the commands that ended during a call are looked at for the one that it waited for.
 */
#define CANDIDATES 16
/* By so much a device's clock may let a command overlap the one before it. */
#define OVERLAP_NS 1000

typedef void stretch_visitor(void *context, const struct job_thread *thread,
			     struct stretch stretch);

struct walk {
	struct job_analysis *job;
	stretch_visitor *visit;
	void *context;
	const struct job_thread *thread;
	int64_t now;
	size_t waits_before; /* at least as many as the thread has that start before now */
	size_t jumps_in_place;
};

struct command {
	int64_t submission, start, end;
	uint32_t activity, queued; /* its two activities */
	uint32_t thread;
};

static void go_back_to(struct walk *walk, int64_t start, uint32_t activity)
{
	if (start >= walk->now)
		return;
	if (activity != ACTIVITY_NOT_RECORDED)
		walk->visit(walk->context, walk->thread,
			    (struct stretch){ start, walk->now, activity });
	walk->now = start;
	walk->jumps_in_place = 0;
}

static void move_to(struct walk *walk, uint32_t place)
{
	walk->thread = &walk->job->threads.items[place];
	walk->waits_before = COUNT_WHILE(walk->thread->waits, wait, wait->start < walk->now);
}

static struct command command_at(const struct job_thread *thread, uint64_t place)
{
	struct series_row row = series_row(&thread->process->extract->commands, place);
	uint64_t end = row_value(row, WORK_END);

	return (struct command){
		.submission = thread_ns(thread, end - row_value(row, WORK_SINCE_SUBMISSION)),
		.start = thread_ns(thread, end - row_value(row, WORK_LENGTH)),
		.end = thread_ns(thread, end),
		.activity = thread->run->activities[row_value(row, WORK_ACTIVITY)],
		.queued = thread->run->activities[row_value(row, WORK_ACTIVITY) + 1],
		.thread = thread->run->first_thread + (uint32_t)row_value(row, WORK_THREAD),
	};
}

/* The call waited for the command whose end is nearest to its own. Returns 1 more than that one's
 * place, or 0. */
static uint64_t find_awaited(const struct walk *walk, struct stretch call, enum awaited awaits)
{
	const struct job_thread *thread = walk->thread;
	uint64_t after = find_ending_after(thread, &thread->process->extract->commands,
					   latest_end_seen_by(call));
	uint64_t nearest = 0;
	int64_t distance = INT64_MAX;

	for (uint64_t place = after; place && after - place < CANDIDATES; place--) {
		struct command command = command_at(thread, place - 1);

		if (command.end <= call.start || call.end - command.end >= distance)
			break;
		if (command.start < call.end &&
		    (awaits == AWAITS_OWN_COMMAND ? command.submission == call.start
						  : command.submission < call.end)) {
			nearest = place;
			distance = labs(call.end - command.end);
		}
	}
	return nearest;
}

static void follow_commands(struct walk *walk, uint64_t place)
{
	const struct job_thread *thread = walk->thread;
	struct command command = command_at(thread, place);

	for (;;) {
		go_back_to(walk, command.start, command.activity);

		uint64_t before =
			MIN(place, find_ending_after(thread, &thread->process->extract->commands,
						     command.start + OVERLAP_NS));

		if (!before)
			break;

		struct command earlier = command_at(thread, place = before - 1);

		if (earlier.end <= command.submission)
			break;
		go_back_to(walk, earlier.end, command.queued);
		command = earlier;
	}

	struct stretch call =
		segment_at(&walk->job->threads.items[command.thread], command.submission);

	go_back_to(walk, call.end, command.queued);
	move_to(walk, command.thread);
}

/* Goes back by one segment, but not past `floor`. */
static void follow_segment(struct walk *walk, int64_t floor)
{
	struct stretch segment = segment_at(walk->thread, walk->now - 1);
	const struct job_activity *activity = &walk->job->activities.items[segment.activity];

	segment.end = walk->now;

	uint64_t awaited =
		awaits_device(activity) ? find_awaited(walk, segment, activity->awaits) : 0;

	if (awaited) {
		go_back_to(walk, command_at(walk->thread, awaited - 1).end, segment.activity);
		follow_commands(walk, awaited - 1);
	}
	/* Commands whose times contradict each other may lead nowhere. */
	if (walk->now == segment.end)
		go_back_to(walk, MAX(segment.start, floor), segment.activity);
}

/* Of those that start before now; or NULL. */
static const struct wait_state *latest_wait(struct walk *walk)
{
	const struct job_thread *thread = walk->thread;
	const struct wait_state *at_start_up = &thread->start_up_wait;

	for (; walk->waits_before; walk->waits_before--)
		if (thread->waits.items[walk->waits_before - 1].start < walk->now)
			return &thread->waits.items[walk->waits_before - 1];
	return at_start_up->start < MIN(at_start_up->end, walk->now) ? at_start_up : NULL;
}

/* False at the start of the run. */
static bool take_step(struct walk *walk)
{
	const struct job_thread *thread = walk->thread;
	uint32_t first = thread->run->first_thread + thread->process->extract->first_thread;
	bool is_first = thread == &walk->job->threads.items[first];
	int64_t floor = thread_ns(thread, is_first ? 0 : thread->extract->first);

	/* Before a thread's first call, the process's first thread is taken to have led to it. */
	if (walk->now <= floor) {
		move_to(walk, first);
		return !is_first;
	}

	const struct wait_state *wait = latest_wait(walk);

	if (!wait || wait->end < walk->now)
		follow_segment(walk, wait ? MAX(floor, wait->end) : floor);
	else if (walk->jumps_in_place++ < walk->job->threads.count)
		move_to(walk, wait->peer);
	else /* Wrong clocks can make ranks wait for each other. */
		go_back_to(walk, wait->start, wait->activity);
	return true;
}

static void walk_path(struct job_analysis *job, stretch_visitor *visit, void *context)
{
	struct walk walk = { .job = job, .visit = visit, .context = context, .now = INT64_MIN };
	int64_t latest_call = INT64_MIN;
	uint32_t last = 0;

	/* Of the run that ends last, the thread that calls last. */
	for (uint32_t i = 0; i < job->threads.count; i++) {
		const struct job_thread *thread = &job->threads.items[i];
		int64_t end = thread_ns(thread, thread->run->extract->end);
		int64_t call = thread_ns(thread, thread->extract->last);

		if (thread->process->rank &&
		    (end > walk.now || (end == walk.now && call > latest_call))) {
			walk.now = end;
			latest_call = call;
			last = i;
		}
	}
	move_to(&walk, last);
	while (take_step(&walk))
		;
}

struct listener {
	const struct job_analysis *job;
	void (*visit)(const struct path_slice *slice, void *context);
	void *context;
};

static void give_slice(void *context, const struct job_thread *thread, struct stretch stretch)
{
	const struct listener *listener = context;
	const struct job_activity *activity = &listener->job->activities.items[stretch.activity];
	uint64_t origin = listener->job->origin;

	listener->visit(&(struct path_slice){ origin + (uint64_t)stretch.start,
					      origin + (uint64_t)stretch.end, activity->kind,
					      activity->name, thread->rank },
			listener->context);
}

void job_analysis_walk(struct job_analysis *job,
		       void (*visit)(const struct path_slice *slice, void *context), void *context)
{
	if (job->ranks.count)
		walk_path(job, give_slice, &(struct listener){ job, visit, context });
}

struct sums {
	struct job_analysis *job;
	struct handle_map parts;
};

static uint64_t key_of(uint32_t rank, uint32_t activity)
{
	return (uint64_t)activity << RANK_BITS | rank;
}

static struct path_part *part_of(struct sums *sums, uint32_t rank, uint32_t number)
{
	const struct job_activity *activity = &sums->job->activities.items[number];
	struct path_part *part = map_get_or_make(&sums->parts, key_of(rank, number), sizeof(*part));

	part->kind = activity->kind;
	part->name = activity->name;
	part->rank = rank;
	return part;
}

static void add_to_part(void *context, const struct job_thread *thread, struct stretch stretch)
{
	uint64_t time = (uint64_t)(stretch.end - stretch.start);
	struct sums *sums = context;

	part_of(sums, thread->rank, stretch.activity)->time += time;
	sums->job->result.path_time += time;
}

/* Of what is wholly beside the path, only the larger is listed. */
static void add_totals(struct sums *sums, const struct job_process *process)
{
	const struct job_run *run = process->run;
	uint32_t rank = process->extract->rank;

	for (uint32_t i = ACTIVITY_HOST + 1; i < process->extract->totals.count; i++) {
		uint64_t time =
			ticks_to_ns(process->extract->totals.items[i].all, run->clock->ns_per_tick);

		if (!run->extract->activities.items[i].awaits &&
		    (time > sums->job->result.path_time / 100 ||
		     handle_map_get(&sums->parts, key_of(rank, run->activities[i]))))
			part_of(sums, rank, run->activities[i])->hidden += time;
	}
}

static int by_time(const void *left, const void *right)
{
	const struct path_part *a = left;
	const struct path_part *b = right;

	if (a->time != b->time)
		return COMPARE(b->time, a->time);
	if (a->rank != b->rank)
		return COMPARE(a->rank, b->rank);
	return a->kind != b->kind ? COMPARE(a->kind, b->kind) : strcmp(a->name, b->name);
}

void sum_up_path(struct job_analysis *job)
{
	struct job_explanation *result = &job->result;
	struct sums sums = { .job = job };

	walk_path(job, add_to_part, &sums);
	FOR_EACH (process, job->processes)
		add_totals(&sums, process);
	FOR_EACH_VALUE (struct path_part, part, sums.parts) {
		part->hidden -= MIN(part->hidden, part->time);
		ARRAY_APPEND(result->parts, *part);
	}
	ARRAY_SORT(result->parts, by_time);
	handle_map_clear(&sums.parts);
}
