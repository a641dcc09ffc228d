/* Sums the waits in one function for one rank. A real program's late rank runs many kernels, and
 * each of them alone would seem to cause little. */
#include "xprof/base/display.h"
#include "xprof/model/explain/job/state.h"

#define LONGEST_LIST 24

static struct index_key key_of(const char *name, enum wait_kind kind, uint32_t cause_rank)
{
	return (struct index_key){ .words = { (uintptr_t)name, kind, cause_rank } };
}

static struct index_key key_of_delay(const struct job_delay *delay)
{
	return key_of(delay->name, delay->kind, delay->cause_rank);
}

static int by_time(const void *left, const void *right)
{
	const struct job_holdup *a = left;
	const struct job_holdup *b = right;

	if (a->time != b->time)
		return COMPARE(b->time, a->time);
	if (a->greatest.cause_rank != b->greatest.cause_rank)
		return COMPARE(a->greatest.cause_rank, b->greatest.cause_rank);
	return COMPARE(a->greatest.kind, b->greatest.kind)
		       ?: strcmp(a->greatest.name, b->greatest.name);
}

void group_holdups(struct job_analysis *job)
{
	struct job_explanation *result = &job->result;
	struct index places = { .value_size = sizeof(size_t) }; /* from 1 */

	/* The delays come greatest first. */
	FOR_EACH (delay, result->delays) {
		struct index_key key = key_of_delay(delay);
		size_t *place = index_get(&places, &key);

		if (!*place) {
			ARRAY_APPEND(result->holdups, (struct job_holdup){ .greatest = *delay });
			*place = result->holdups.count;
		}

		struct job_holdup *holdup = &result->holdups.items[*place - 1];

		holdup->time += delay->time;
		if (delay->cause_kind == PART_COMMAND) {
			holdup->on_device += delay->time;
			holdup->command = holdup->command ?: delay->cause;
		}
	}
	ARRAY_SORT(result->holdups, by_time);
}

void find_waiting_ranks(const struct job_explanation *result, struct job_holdup *holdups,
			size_t count)
{
	struct index sets = { .value_size = sizeof(struct rank_set *) };

	for (size_t i = 0; i < count; i++) {
		struct index_key key = key_of_delay(&holdups[i].greatest);

		*(struct rank_set **)index_get(&sets, &key) = &holdups[i].ranks;
	}
	FOR_EACH (wait, result->waits) {
		struct index_key key = key_of(wait->name, wait->kind, wait->cause_rank);
		struct rank_set **ranks = index_find(&sets, &key);

		if (ranks)
			rank_set_add(*ranks, wait->rank);
	}
}

const char *job_waiters_text(const struct job_holdup *holdup)
{
	const char *list = rank_set_text(&holdup->ranks);

	return strlen(list) <= LONGEST_LIST ? list
					    : display_count(holdup->ranks.count, "rank", "ranks");
}

/* Completes "rank 1 was ...". */
static const char *cause_text(const struct job_delay *delay, long max_name_size)
{
	const char *name = display_name(delay->cause, max_name_size);

	if (delay->is_kernel)
		return format_text("waiting for kernel %s", name);
	if (delay->cause_kind == PART_COMMAND)
		return format_text("waiting for %s on its device", name);
	if (delay->cause_kind != PART_HOST)
		return format_text("in %s", name);
	if (!strcmp(delay->cause, UNNAMED_HOST))
		return "in host code";
	return strcmp(delay->cause, NOT_RECORDED) ? format_text("in range %s", name)
						  : "outside what was recorded";
}

static const char *for_share(uint64_t part, uint64_t whole)
{
	return part * 10 >= whole * 9
		       ? ""
		       : format_text(" for %.0f%% of that", 100.0 * (double)part / (double)whole);
}

const char *job_holdup_text(const struct job_holdup *holdup, long max_name_size)
{
	const struct job_delay *greatest = &holdup->greatest;
	const char *doing = holdup->on_device * 9 > greatest->time * 10
				    ? format_text("waiting for its device%s, most of all for %s",
						  for_share(holdup->on_device, holdup->time),
						  display_name(holdup->command, max_name_size))
				    : format_text("%s%s", cause_text(greatest, max_name_size),
						  for_share(greatest->time, holdup->time));

	return format_text("in %s for rank %u, which was %s",
			   display_name(greatest->name, max_name_size), greatest->cause_rank,
			   doing);
}
