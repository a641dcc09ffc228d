/* late-rank and late-sender. If the work were spread evenly, each rank would finish sooner by the
 * mean of the ranks' waits. */
#include <ctype.h>
#include <sys/param.h>

#include "xprof/base/display.h"
#include "xprof/model/explain/job/state.h"

#define LONGEST_NAME 80
#define LONGEST_LIST 24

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

const char *job_waiters_text(const struct job_delay *delay)
{
	const char *list = rank_set_text(&delay->ranks);

	return strlen(list) <= LONGEST_LIST ? list
					    : display_count(delay->ranks.count, "rank", "ranks");
}

const char *job_cause_text(const struct job_delay *delay, const char *shown_name)
{
	if (delay->is_kernel)
		return format_text("waiting for kernel %s", shown_name);
	if (delay->cause_kind == PART_COMMAND)
		return format_text("waiting for %s on its device", shown_name);
	if (delay->cause_kind != PART_HOST)
		return format_text("in %s", shown_name);
	if (!strcmp(shown_name, UNNAMED_HOST))
		return "in host code";
	return strcmp(shown_name, NOT_RECORDED) ? format_text("in range %s", shown_name)
						: "outside what was recorded";
}

/* The activity on which the late rank spends the most time beyond the mean of the others: it may be
 * doing something else by the time that they wait. What they do wait for goes first, if its excess
 * accounts for half of that. */
static const struct job_activity *find_excess(const struct job_analysis *job,
					      const struct job_delay *delay, double *excess)
{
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
		    2 * sum * delay->ranks.count >= (double)delay->time) {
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

struct blame {
	uint64_t all;  /* the time of the rule's waits */
	uint32_t rank; /* which caused the most of it */
	uint64_t time;
	struct job_delay *greatest; /* of that rank's */
};

struct of_function {
	uint64_t time;
	struct job_delay *greatest;
};

static struct blame find_blame(const struct job_analysis *job, const struct job_rule *rule)
{
	struct index times = { .value_size = sizeof(uint64_t) };
	struct blame blame = { 0 };

	FOR_EACH (delay, job->result.delays) {
		if (!(rule->kinds & 1u << delay->kind))
			continue;

		uint64_t *time = index_get_by_word(&times, delay->cause_rank);

		blame.all += delay->time;
		if ((*time += delay->time) > blame.time) {
			blame.time = *time;
			blame.rank = delay->cause_rank;
		}
	}

	/* Of the function in which that rank was waited for the longest. */
	struct index functions = { .value_size = sizeof(struct of_function) };
	uint64_t longest = 0;

	FOR_EACH (delay, job->result.delays) {
		if (!(rule->kinds & 1u << delay->kind) || delay->cause_rank != blame.rank)
			continue;

		struct of_function *function =
			index_get(&functions, INDEX_KEY(delay->name, delay->kind));

		function->greatest = function->greatest ?: delay;
		if ((function->time += delay->time) > longest) {
			longest = function->time;
			blame.greatest = function->greatest;
		}
	}
	return blame;
}

static const char *for_share(uint64_t part, uint64_t whole)
{
	return part * 10 >= whole * 9
		       ? ""
		       : format_text(" for %.0f%% of that", 100.0 * (double)part / (double)whole);
}

static const char *describe_greatest(const struct job_analysis *job,
				     const struct job_delay *greatest)
{
	const struct job_delay *command = NULL;
	uint64_t time = 0;
	uint64_t on_device = 0;

	FOR_EACH (delay, job->result.delays) {
		if (delay->name != greatest->name || delay->kind != greatest->kind ||
		    delay->cause_rank != greatest->cause_rank)
			continue;
		time += delay->time;
		if (delay->cause_kind == PART_COMMAND) {
			on_device += delay->time;
			command = command ?: delay;
		}
	}

	const char *doing =
		command && on_device * 9 > greatest->time * 10
			? format_text("waiting for its device%s, most of all for %s",
				      for_share(on_device, time),
				      display_name(command->cause, LONGEST_NAME))
			: format_text("%s%s",
				      job_cause_text(greatest,
						     display_name(greatest->cause, LONGEST_NAME)),
				      for_share(greatest->time, time));
	char *text = format_text("%s waited %s%s in %s for rank %u, which was %s.",
				 job_waiters_text(greatest), display_time((double)time),
				 greatest->ranks.count > 1 ? " in all" : "", greatest->name,
				 greatest->cause_rank, doing);

	text[0] = (char)toupper((unsigned char)text[0]);
	return text;
}

static void make_finding(struct job_analysis *job, const struct job_rule *rule)
{
	struct blame blame = find_blame(job, rule);

	if (!blame.greatest)
		return;
	find_waiting_ranks(&job->result, blame.greatest, 1);

	const struct job_delay *greatest = blame.greatest;
	struct job_activity subject = { .name = greatest->cause, .kind = greatest->cause_kind };
	const char *evidence = describe_greatest(job, greatest);
	double excess;
	const struct job_activity *most = find_excess(job, greatest, &excess);

	if (most && 4 * excess * job->ranks.count >= (double)blame.time) {
		subject = *most;
		evidence = format_text("%s It spends %s more than the other ranks on %s.", evidence,
				       display_time(excess),
				       strcmp(most->name, UNNAMED_HOST)
					       ? display_name(most->name, LONGEST_NAME)
					       : "host code");
	}
	if (blame.time * 10 < blame.all * 9)
		evidence = format_text("%s That rank causes %.0f%% of the %s that all wait %s.",
				       evidence, 100.0 * (double)blame.time / (double)blame.all,
				       display_time((double)blame.all), rule->where);

	bool is_range = subject.kind == PART_HOST && strcmp(subject.name, UNNAMED_HOST) != 0 &&
			strcmp(subject.name, NOT_RECORDED) != 0;

	ARRAY_APPEND(job->result.findings,
		     (struct finding){
			     .rule = rule->name,
			     .subject = subject.name,
			     .saving = MIN(blame.all / job->ranks.count, job->result.path_time),
			     .place.range = is_range ? subject.name : NULL,
			     .evidence = evidence,
			     .fix = rule->fix });
}

void make_findings(struct job_analysis *job)
{
	for (size_t i = 0; i < COUNT_OF(rules); i++)
		make_finding(job, &rules[i]);
}
