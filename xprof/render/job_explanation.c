/* What an explanation's JSON has of a job. */
#include "xprof/model/explain/job/job_explanation.h"

#include <sys/param.h>

#include "xprof/render/explanation.h"

#define MOST_WAITS 20000

static void set_times(json_t *object, const uint64_t *times)
{
	static const char *const names[CALL_TIMES] = { "waiting", "communicating",
						       "starting_and_ending", "unexplained" };

	for (size_t i = 0; i < CALL_TIMES; i++)
		json_set_number(object, names[i], times[i]);
}

static void add_waits(json_t *list, const struct job_explanation *job)
{
	for (size_t i = 0; i < MIN(job->waits.count, MOST_WAITS); i++) {
		const struct job_wait *wait = &job->waits.items[i];
		json_t *entry = json_new_entry(list);

		json_set_text(entry, "kind", wait_kind_names[wait->kind]);
		json_set_text(entry, "name", wait->name);
		json_set_number(entry, "rank", wait->rank);
		json_set_number(entry, "cause_rank", wait->cause_rank);
		json_set_number(entry, "time", wait->time);
	}
}

static void add_causes(json_t *list, const struct job_explanation *job)
{
	FOR_EACH (delay, job->delays) {
		json_t *entry = json_new_entry(list);

		json_set_text(entry, "kind", wait_kind_names[delay->kind]);
		json_set_text(entry, "name", delay->name);
		json_set_number(entry, "cause_rank", delay->cause_rank);
		json_set_text(entry, "cause_kind", part_kind_names[delay->cause_kind]);
		json_set_text(entry, "cause", delay->cause);
		json_set_number(entry, "time", delay->time);
	}
}

static void add_pairs(json_t *list, const struct job_explanation *job)
{
	FOR_EACH (pair, job->pairs) {
		json_t *entry = json_new_entry(list);

		json_set_number(entry, "source", pair->source);
		json_set_number(entry, "destination", pair->destination);
		json_set_number(entry, "messages", pair->messages);
		json_set_number(entry, "bytes", pair->bytes);
	}
}

static void set_clocks(json_t *object, const struct job_clocks *clocks)
{
	json_set_number(object, "count", clocks->count);
	json_set_number(object, "offset", clocks->greatest_offset);
	json_object_set_new(object, "drift", json_real(clocks->greatest_drift));
	json_object_set_new(object, "uncertainty",
			    clocks->unbounded ? json_null()
					      : json_integer((json_int_t)clocks->uncertainty));
	json_set_number(object, "early_messages", clocks->early_messages);
}

void job_explanation_add_json(json_t *object, const struct job_explanation *job)
{
	add_waits(json_member(object, "waits", json_array), job);
	object = json_member(object, "job", json_object);
	set_times(object, job->times);
	json_object_set_new(object, "load_balance", json_real(job->load_balance));
	json_object_set_new(object, "communication_efficiency",
			    json_real(job->communication_efficiency));
	json_object_set_new(object, "parallel_efficiency",
			    json_real(job->load_balance * job->communication_efficiency));
	FOR_EACH (rank, job->ranks) {
		json_t *entry = json_new_entry(json_member(object, "ranks", json_array));

		json_set_number(entry, "rank", rank->rank);
		json_set_number(entry, "useful", rank->useful);
		set_times(entry, rank->times);
	}
	add_causes(json_member(object, "causes", json_array), job);
	json_set_number(object, "messages", job->messages);
	json_set_number(object, "bytes", job->bytes);
	add_pairs(json_member(object, "pairs", json_array), job);
	json_set_number(object, "unpaired_ends", job->unpaired_ends);
	json_set_number(object, "partial_collectives", job->partial_collectives);
	json_set_number(object, "sampled_instants", job->instants);
	set_clocks(json_member(object, "clocks", json_object), &job->clocks);
}
