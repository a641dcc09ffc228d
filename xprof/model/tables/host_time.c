#include "xprof/model/tables/host_time.h"

#include <string.h>

#include "xprof/store/run/roles.h"

static int by_falling_time(const void *left, const void *right)
{
	const struct row *a = left;
	const struct row *b = right;

	return COMPARE(b->cells[HOST_TIME_NS], a->cells[HOST_TIME_NS]) ?: strcmp(a->name, b->name);
}

COLUMN(ranks, NULL, NULL, UNIT_COUNT, MERGE_SUM, HOST_TIME_RANKS);
COLUMN(spent, "time", "Time", UNIT_NS, MERGE_SUM, HOST_TIME_NS);

const struct table_kind host_time_kind = {
	.name = "host_time",
	.unit = UNIT_NS,
	.cell_count = HOST_TIME_CELLS,
	.columns = COLUMNS(&ranks, &spent),
	.number = 102,
	.order = by_falling_time,
};

static const char *name_of(enum role role)
{
	switch (role) {
	case ROLE_COMPILE:
		return "compiling";
	case ROLE_ALLOCATE:
	case ROLE_FREE:
		return "allocating and freeing";
	case ROLE_SUBMIT:
		return "submitting";
	case ROLE_TRANSFER:
		return "in transfer calls";
	case ROLE_WAIT:
		return "waiting";
	case ROLE_POLL:
		return "polling";
	case ROLE_MESSAGE:
		return "in messages";
	case ROLE_COLLECTIVE:
		return "in collectives";
	case ROLE_REGION:
		return HOST_TIME_OUTSIDE;
	default:
		return HOST_TIME_OTHER_CALLS;
	}
}

/* A call inside another counts as part of that one. A call that never returned counts too. */
static uint64_t time_of(const struct run *run, const struct measure *calls)
{
	const struct thread *thread = calls->thread;
	uint64_t ns = calls->statistics.total + errors_time(calls->errors);

	ns -= ns < calls->nested ? ns : calls->nested;
	if (thread->unfinished_call && thread->call_start_ns && !thread->process->exited &&
	    run->seen_ns > thread->call_start_ns && !strcmp(thread->unfinished_call, calls->name))
		ns += run->seen_ns - thread->call_start_ns;
	return ns;
}

static const struct thread *busiest_thread(const struct run *run, uint64_t *thread_count)
{
	struct index sums = { .value_size = sizeof(uint64_t) };
	const struct thread *busiest = NULL;
	uint64_t most = 0;

	FOR_EACH (calls, run->measures) {
		if (calls->section != SECTION_HOST)
			continue;

		uint64_t *sum = index_get_by_word(&sums, (uintptr_t)calls->thread);

		*sum += time_of(run, calls);
		if (*sum > most) {
			most = *sum;
			busiest = calls->thread;
		}
	}
	*thread_count = sums.count;
	return busiest;
}

struct table host_time_of(const struct run *run)
{
	struct table table = table_start(&host_time_kind);
	bool can_tell =
		run->description.has_statistics && !(run->is_from_events && run->dropped_packets);
	const struct thread *thread = can_tell ? busiest_thread(run, &table.threads) : NULL;

	if (!thread)
		return table;
	FOR_EACH (calls, run->measures)
		if (calls->section == SECTION_HOST && calls->thread == thread)
			table_add(&table, name_of(role_of(calls->backend, calls->name)),
				  (uint64_t[]){ 0, time_of(run, calls) });

	/* Hashing is nobody's time. */
	uint64_t inside = table.total.cells[HOST_TIME_NS] + run->hashing_ns;

	table_add(&table, HOST_TIME_OUTSIDE,
		  (uint64_t[]){ 1, run->recorded_ns > inside ? run->recorded_ns - inside : 0 });
	return table;
}
