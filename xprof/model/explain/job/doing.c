/* What a thread was doing at a time. */
#include <sys/param.h>

#include "xprof/model/explain/job/state.h"

uint64_t find_ending_after(const struct job_thread *thread, struct series *series, int64_t ns)
{
	/* The reverse of thread_ns() rounds, so the search starts a little early. */
	double ticks =
		((double)ns - 2 - thread->offset) / thread->ns_per_tick - (double)thread->shift;
	uint64_t place = series_find(series, ticks > 0 ? (uint64_t)MIN(ticks, LONGEST_RUN) : 0);

	while (place < series->count &&
	       thread_ns(thread, row_value(series_row(series, place), 0)) <= ns)
		place++;
	return place;
}

struct stretch segment_at(const struct job_thread *thread, int64_t ns)
{
	struct series *segments = &thread->extract->segments;
	int64_t first = thread_ns(thread, 0);

	if (ns < first)
		return (struct stretch){ INT64_MIN, first, ACTIVITY_NOT_RECORDED };

	uint64_t place = find_ending_after(thread, segments, ns);
	struct stretch segment = { first, INT64_MAX, ACTIVITY_NOT_RECORDED };

	if (place)
		segment.start =
			thread_ns(thread, row_value(series_row(segments, place - 1), SEGMENT_END));
	if (place < segments->count) {
		struct series_row row = series_row(segments, place);

		segment.end = thread_ns(thread, row_value(row, SEGMENT_END));
		segment.activity = thread->run->activities[row_value(row, SEGMENT_ACTIVITY)];
	}
	/* Only a failed file gives times out of order. */
	segment.start = MIN(segment.start, ns);
	segment.end = MAX(segment.end, ns + 1);
	return segment;
}

/* It is the next command to end, which may still be queued. */
struct stretch activity_at(const struct job_analysis *job, const struct job_thread *thread,
			   int64_t ns)
{
	struct stretch segment = segment_at(thread, ns);
	struct series *commands = &thread->process->extract->commands;

	if (!awaits_device(&job->activities.items[segment.activity]))
		return segment;

	uint64_t place = find_ending_after(thread, commands, ns);

	if (place == commands->count)
		return segment;

	struct series_row row = series_row(commands, place);
	uint64_t end_ticks = row_value(row, WORK_END);
	int64_t end = MAX(thread_ns(thread, end_ticks), ns + 1);
	int64_t start = thread_ns(thread, end_ticks - row_value(row, WORK_LENGTH));
	const uint32_t *activities = &thread->run->activities[row_value(row, WORK_ACTIVITY)];
	int64_t submission = thread_ns(thread, end_ticks - row_value(row, WORK_SINCE_SUBMISSION));

	/* A call that returns before the command ends did not wait for it. */
	if (end > latest_end_seen_by(segment))
		return segment;
	if (submission > ns)
		return (struct stretch){ ns, MIN(submission, segment.end), segment.activity };
	if (start > ns)
		return (struct stretch){ ns, MIN(start, segment.end), activities[1] };
	return (struct stretch){ ns, MIN(end, segment.end), activities[0] };
}
