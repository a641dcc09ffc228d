#include "xprof/model/explain/explainer.h"

#include "xprof/base/display.h"
#include "xprof/model/explain/findings.h"
#include "xprof/model/explain/job/job_explanation.h"
#include "xprof/model/explain/results.h"
#include "xprof/model/explain/window.h"

#define WINDOW_STEPS (1 << 18)

struct explainer {
	struct explanation explanation;
	size_t window_steps;
	waste_list wastes;
	struct index waste_places; /* from 1 */
	uint64_t untimed_commands;
	bool has_trace, is_cut_short, lacks_device_timing, is_worth_hashing;

	/* Of the rank whose trace is being read; else NULL. */
	struct window *window;
	struct claims *claims;
};

struct explainer *explainer_create(void)
{
	USE_ARENA(NULL);
	struct explainer *explainer = allocate(sizeof(*explainer));

	explainer->waste_places.value_size = sizeof(size_t);
	explainer->window_steps = WINDOW_STEPS;
	return explainer;
}

void explainer_set_window(struct explainer *explainer, size_t steps)
{
	explainer->window_steps = steps;
}

const struct span_consumer *explainer_begin_rank(struct explainer *explainer,
						 const struct trace *trace, size_t *count)
{
	ARRAY(struct span_consumer) consumers = { 0 };

	explainer->window = allocate(sizeof(*explainer->window));
	window_begin(explainer->window, trace, explainer->window_steps);
	explainer->claims = claims_begin(explainer->window, trace->run);
	/* The window has a call before any rule claims it. */
	ARRAY_APPEND(consumers, steps_consumer(explainer->window));

	const struct span_consumer *of_rules = claims_consumers(explainer->claims, count);

	for (size_t i = 0; i < *count; i++)
		ARRAY_APPEND(consumers, of_rules[i]);
	*count = consumers.count;
	return consumers.items;
}

/* Whether transfers are many, take a tenth of the time, and were not hashed. */
static bool is_worth_hashing(const struct run *run)
{
	uint64_t count = 0;
	uint64_t ns = 0;

	FOR_EACH (measure, run->measures)
		if (measure->section == SECTION_DEVICE && measure->kind == COMMAND_TRANSFER) {
			count += measure->statistics.calls;
			ns += measure->statistics.total;
		}
	return !run->hashes_transfers && count >= 10 && ns >= run->recorded_ns / 10;
}

struct rank_explanation explainer_end_rank(struct explainer *explainer, const struct run *run)
{
	struct window *window = explainer->window;
	struct rank_explanation rank = {
		.explanation = { .is_from_counters = !window,
				 .ranks = 1,
				 .time = run->recorded_ns },
		.lacks_device_timing = run->described && !run->description.device_timing,
		.is_worth_hashing = is_worth_hashing(run),
	};

	if (window) {
		window_end(window);
		results_add_traced_devices(&rank.explanation, window);
		results_add_path(&rank.explanation, window);
		rank.is_cut_short = window->is_cut_short;
	} else {
		results_add_counted_devices(&rank.explanation, run);
	}
	rank.wastes = claims_end(window ? explainer->claims : claims_begin(NULL, run));
	FOR_EACH (measure, run->measures)
		rank.untimed_commands += measure->untimed;
	explainer->window = NULL;
	return rank;
}

static struct place copy_of_place(struct place place)
{
	place.range = place.range ? keep_text(place.range) : NULL;
	place.line = place.line ? keep_text(place.line) : NULL;
	return place;
}

static int by_falling_length(const void *left, const void *right)
{
	const struct idle_gap *a = left;
	const struct idle_gap *b = right;

	return COMPARE(b->time, a->time) ?: COMPARE(a->rank, b->rank) ?: COMPARE(a->start, b->start);
}

static void add_devices(struct explanation *sum, const struct explanation *rank)
{
	FOR_EACH (each, rank->devices) {
		struct device_use device = *each;

		device.name = keep_text(device.name);
		ARRAY_APPEND(sum->devices, device);
		sum->total.busy += device.busy;
		for (size_t cause = 0; cause < IDLE_CAUSES; cause++)
			sum->total.idle[cause] += device.idle[cause];
	}
	FOR_EACH (each, rank->gaps) {
		struct idle_gap gap = *each;

		gap.device = keep_text(gap.device);
		gap.name = keep_text(gap.name);
		gap.place = copy_of_place(gap.place);
		ARRAY_APPEND(sum->gaps, gap);
	}
	ARRAY_SORT(sum->gaps, by_falling_length);
	sum->gaps.count = MIN(sum->gaps.count, GAPS_KEPT);
}

static void take_path_if_longer(struct explanation *sum, const struct explanation *rank)
{
	if (rank->path_time <= sum->path_time)
		return;
	sum->path_time = rank->path_time;
	sum->parts.count = 0;
	FOR_EACH (each, rank->parts) {
		struct path_part part = *each;

		part.name = keep_text(part.name);
		ARRAY_APPEND(sum->parts, part);
	}
}

void explainer_add_rank(struct explainer *explainer, const struct rank_explanation *rank)
{
	USE_ARENA(NULL);
	struct explanation *sum = &explainer->explanation;

	sum->ranks++;
	sum->time = MAX(sum->time, rank->explanation.time);
	add_devices(sum, &rank->explanation);
	take_path_if_longer(sum, &rank->explanation);
	FOR_EACH (each, rank->wastes) {
		size_t *place =
			index_get(&explainer->waste_places, INDEX_KEY(each->subject, each->order));
		struct waste waste = *each;

		if (*place) {
			waste_add(&explainer->wastes.items[*place - 1], each);
			continue;
		}
		waste.subject = keep_text(waste.subject);
		waste.backend = keep_text(waste.backend);
		waste.place = copy_of_place(waste.place);
		ARRAY_APPEND(explainer->wastes, waste);
		*place = explainer->wastes.count;
	}
	explainer->has_trace |= !rank->explanation.is_from_counters;
	explainer->is_cut_short |= rank->is_cut_short;
	explainer->lacks_device_timing |= rank->lacks_device_timing;
	explainer->is_worth_hashing |= rank->is_worth_hashing;
	explainer->untimed_commands += rank->untimed_commands;
}

static void add_remarks(struct explainer *explainer)
{
	struct explanation *explanation = &explainer->explanation;

	if (explanation->is_from_counters)
		ARRAY_APPEND(
			explanation->remarks,
			"This run has only a tally, so each saving is an estimate from sums. A trace would add why the device was idle, the critical path, and the findings that depend on order: record one with iprof --explain -- COMMAND.");
	if (explainer->is_worth_hashing)
		ARRAY_APPEND(
			explanation->remarks,
			"Transfers take much of the time. Record with --hash-transfers to learn which are needless.");
	if (explainer->is_cut_short)
		ARRAY_APPEND(
			explanation->remarks,
			"The ring dropped the trace's beginning, so only the rest is explained.");
	if (explainer->lacks_device_timing)
		ARRAY_APPEND(
			explanation->remarks,
			"Device work was not timed (--no-profile), so only the host's time is explained.");
	else if (explainer->untimed_commands && !explanation->is_from_counters)
		ARRAY_APPEND(explanation->remarks,
			     format_text("The device counts as idle during %s.",
					 display_count(explainer->untimed_commands,
						       "untimed command", "untimed commands")));
}

static void add_job(struct explanation *explanation, const struct job_explanation *job)
{
	explanation->job = job;
	explanation->path_time = job->path_time;
	explanation->parts.items = job->parts.items;
	explanation->parts.count = job->parts.count;
	FOR_EACH (finding, job->findings)
		explanation_add_finding(explanation, *finding);
	FOR_EACH (remark, job->remarks)
		ARRAY_APPEND(explanation->remarks, *remark);
}

struct explanation *explainer_finish(struct explainer *explainer, const struct job_explanation *job)
{
	USE_ARENA(NULL);
	struct explanation *explanation = &explainer->explanation;

	explanation->is_from_counters = !explainer->has_trace;
	findings_make(explanation, explainer->wastes, MAX(explanation->ranks, 1));
	add_remarks(explainer);
	if (job)
		add_job(explanation, job);
	return explanation;
}
