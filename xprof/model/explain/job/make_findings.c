/* late-rank and late-sender. If the work were spread evenly, each rank would finish sooner by the
 * mean of the time that the ranks lose in waits. */
#include <ctype.h>
#include <sys/param.h>

#include "xprof/base/display.h"
#include "xprof/model/explain/job/state.h"

#define LONGEST_NAME 80

static const struct job_rule {
	const char *name;
	unsigned kinds; /* a bit for each kind of wait */
	const char *where;
	const char *fix;
} rules[] = {
	{ "late-rank", 1u << WAIT_LATE_RANK, "at collectives",
	  "Spread the work more evenly over the ranks, or start the collective earlier without blocking and work until it is needed." },
	{ "late-sender", 1u << WAIT_LATE_SENDER | 1u << WAIT_LATE_RECEIVER, "for messages",
	  "Spread the work more evenly over the ranks, or post sends and receives earlier without blocking and work while they travel." },
};

#define FIX_FOR_TURNS \
	"Another split of the whole run's work would gain little. Balance each step, check that ranks do not share cores or devices, or start to communicate earlier and work meanwhile."

/* The activity on which the late rank spends the most time beyond the mean of the others: it may be
 * doing something else by the time that they wait. What they do wait for goes first, if its excess
 * accounts for half of that. */
static const struct job_activity *find_excess(const struct job_analysis *job,
					      const struct job_holdup *holdup, double *excess)
{
	const struct job_delay *delay = &holdup->greatest;
	uint32_t rank = delay->cause_rank;
	double *sums = allocate(job->activities.count * sizeof(*sums));
	const struct job_activity *most = NULL;

	FOR_EACH (process, job->processes) {
		const struct job_run *run = process->run;
		double weight =
			process->extract->rank == rank ? 1 : -1.0 / MAX(job->ranks.count - 1, 1);

		for (size_t i = ACTIVITY_HOST; process->rank && i < process->extract->totals.count;
		     i++)
			sums[run->activities[i]] +=
				weight * (double)process->extract->totals.items[i].in_work *
				run->clock->ns_per_tick;
	}
	*excess = 0;
	FOR_EACH (activity, job->activities) {
		double sum = sums[activity - job->activities.items];

		if (activity->awaits)
			continue;
		if (activity->name == delay->cause &&
		    2 * sum * holdup->ranks.count >= (double)delay->time) {
			*excess = sum;
			return activity;
		}
		if (sum > *excess) {
			*excess = sum;
			most = activity;
		}
	}
	return most;
}

/* For how long the process's commands ran between two times. `place` is that of the first command
 * that may end after `from`, and is left ready for a later stretch. */
static uint64_t device_time_between(const struct job_thread *thread, uint64_t *place, int64_t from,
				    int64_t to)
{
	struct series *commands = &thread->process->extract->commands;
	uint64_t time = 0;

	for (; *place < commands->count; ++*place) {
		struct series_row row = series_row(commands, *place);
		uint64_t end_ticks = row_value(row, WORK_END);
		int64_t start = thread_ns(thread, end_ticks - row_value(row, WORK_LENGTH));
		int64_t end = thread_ns(thread, end_ticks);

		time += (uint64_t)MAX(MIN(end, to) - MAX(start, from), 0);
		if (end > to)
			break;
		from = MAX(from, end);
	}
	return time;
}

/* A rank that waits while its own device works loses nothing. */
static uint64_t overlapped_time(const struct job_analysis *job, const struct job_rule *rule)
{
	uint64_t time = 0;

	FOR_EACH (thread, job->threads) {
		uint64_t place = 0;

		if (!thread->process->extract->commands.count)
			continue;
		FOR_EACH (wait, thread->waits)
			if (rule->kinds & 1u << wait->kind)
				time += device_time_between(thread, &place, wait->start, wait->end);
	}
	return time;
}

struct blame {
	uint64_t all;  /* the time of the rule's waits */
	uint32_t rank; /* which caused the most of it */
	uint64_t time;
	struct job_holdup *greatest; /* of that rank's */
};

static struct blame find_blame(const struct job_analysis *job, const struct job_rule *rule)
{
	struct index times = { .value_size = sizeof(uint64_t) };
	struct blame blame = { 0 };

	FOR_EACH (holdup, job->result.holdups) {
		if (!(rule->kinds & 1u << holdup->greatest.kind))
			continue;

		uint64_t *time = index_get_by_word(&times, holdup->greatest.cause_rank);

		blame.all += holdup->time;
		if ((*time += holdup->time) > blame.time) {
			blame.time = *time;
			blame.rank = holdup->greatest.cause_rank;
		}
	}
	FOR_EACH (holdup, job->result.holdups)
		if (!blame.greatest && rule->kinds & 1u << holdup->greatest.kind &&
		    holdup->greatest.cause_rank == blame.rank)
			blame.greatest = holdup;
	return blame;
}

/* Ranks take turns to be late if the one that is waited for the most waits, in the same function,
 * nearly as long as the others do. Returns for how long it does then, and otherwise 0. */
static uint64_t own_wait_in_turns(const struct job_explanation *result,
				  const struct job_delay *delay)
{
	uint64_t own = 0;
	uint64_t of_others = 0;

	FOR_EACH (wait, result->waits)
		if (wait->name == delay->name)
			*(wait->rank == delay->cause_rank ? &own : &of_others) += wait->time;
	return 3 * own >= 2 * of_others / MAX(result->ranks.count - 1, 1) ? own : 0;
}

static const char *describe_holdup(const struct job_holdup *holdup)
{
	char *text = format_text(
		"%s waited %s%s %s.", job_waiters_text(holdup), display_time((double)holdup->time),
		holdup->ranks.count > 1 ? " in all" : "", job_holdup_text(holdup, LONGEST_NAME));

	text[0] = (char)toupper((unsigned char)text[0]);
	return text;
}

/* Makes what the late rank does more of the finding's subject. */
static void add_late_rank(const struct job_analysis *job, const struct job_rule *rule,
			  const struct blame *blame, struct finding *finding)
{
	const struct job_delay *greatest = &blame->greatest->greatest;
	struct job_activity subject = { .name = greatest->cause, .kind = greatest->cause_kind };
	double excess;
	const struct job_activity *most = find_excess(job, blame->greatest, &excess);

	if (most && 4 * excess * job->ranks.count >= (double)blame->time) {
		subject = *most;
		finding->evidence = format_text(
			"%s Rank %u spends %s more than the others on %s.", finding->evidence,
			blame->rank, display_time(excess),
			strcmp(most->name, UNNAMED_HOST) ? display_name(most->name, LONGEST_NAME)
							 : "host code");
	}
	if (blame->time * 10 < blame->all * 9)
		finding->evidence = format_text(
			"%s It causes %.0f%% of the %s that all ranks wait %s.", finding->evidence,
			100.0 * (double)blame->time / (double)blame->all,
			display_time((double)blame->all), rule->where);
	finding->subject = subject.name;
	if (subject.kind == PART_HOST && strcmp(subject.name, UNNAMED_HOST) != 0 &&
	    strcmp(subject.name, NOT_RECORDED) != 0)
		finding->place.range = subject.name;
}

static void make_finding(struct job_analysis *job, const struct job_rule *rule)
{
	struct blame blame = find_blame(job, rule);

	if (!blame.greatest)
		return;
	find_waiting_ranks(&job->result, blame.greatest, 1);

	uint64_t lost = blame.all - MIN(blame.all, overlapped_time(job, rule));
	uint64_t own_wait = own_wait_in_turns(&job->result, &blame.greatest->greatest);
	struct finding finding = { .rule = rule->name,
				   .subject = blame.greatest->greatest.name,
				   .saving = MIN(lost / job->ranks.count, job->result.path_time),
				   .evidence = describe_holdup(blame.greatest),
				   .fix = own_wait ? FIX_FOR_TURNS : rule->fix };

	if (own_wait)
		finding.evidence = format_text(
			"%s But the ranks take turns to be late: rank %u waited %s there too.",
			finding.evidence, blame.rank, display_time((double)own_wait));
	else
		add_late_rank(job, rule, &blame, &finding);
	ARRAY_APPEND(job->result.findings, finding);
}

void make_findings(struct job_analysis *job)
{
	for (size_t i = 0; i < COUNT_OF(rules); i++)
		make_finding(job, &rules[i]);
}
