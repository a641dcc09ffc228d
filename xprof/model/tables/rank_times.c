#include "xprof/model/tables/rank_times.h"

#include <stdlib.h>
#include <string.h>

#include "xprof/store/run/roles.h"

COLUMN(count, NULL, NULL, UNIT_COUNT, MERGE_SUM, RANK_COUNT);
COLUMN(rank, NULL, NULL, UNIT_COUNT, MERGE_MAX, RANK_NUMBER);
COLUMN(communicating, NULL, NULL, UNIT_NS, MERGE_SUM, RANK_COMMUNICATING);
COLUMN(waiting, NULL, NULL, UNIT_NS, MERGE_SUM, RANK_WAITING);
COLUMN(elsewhere, NULL, NULL, UNIT_NS, MERGE_SUM, RANK_ELSEWHERE);

const struct table_kind rank_times_kind = {
	.name = "rank_times",
	.unit = UNIT_NS,
	.cell_count = RANK_CELLS,
	.columns = COLUMNS(&count, &rank, &communicating, &waiting, &elsewhere),
	.number = 101,
};

/* Copies count, since a program that reads a result back often waits for it in that call. */
static bool waits_for_device(const struct measure *call)
{
	enum role role = role_of(call->backend, call->name);

	return role == ROLE_WAIT || role == ROLE_POLL || role == ROLE_TRANSFER;
}

/* Threads run side by side and one backend may call another, so their times can't be added up.
 * Each part is the longest that one thread spent in one backend. */
struct table rank_times_of(const struct run *run, backend_list shown)
{
	struct table table = table_start(&rank_times_kind);
	struct index sums = { .value_size = sizeof(uint64_t) };
	uint64_t cells[RANK_CELLS] = { [RANK_COUNT] = 1, [RANK_NUMBER] = run->description.rank };

	FOR_EACH (call, run->measures) {
		const struct backend_choice *backend =
			call->section == SECTION_HOST ? backends_find(shown, call->backend) : NULL;

		if (!backend)
			continue;

		enum rank_part part = backend_has_role(backend->name, ROLE_MESSAGE)
					      ? RANK_COMMUNICATING
				      : waits_for_device(call) ? RANK_WAITING
							       : RANK_ELSEWHERE;
		uint64_t *sum = index_get(
			&sums, INDEX_KEY(NULL, (uintptr_t)call->thread, (uintptr_t)backend, part));

		*sum += call->statistics.total;
		if (*sum > cells[part])
			cells[part] = *sum;
		if (part == RANK_COMMUNICATING && !table.backends[0])
			table.backends = format_text("BACKEND_%s", backend->title);
	}

	uint64_t known = cells[RANK_COMMUNICATING] + cells[RANK_WAITING];

	cells[RANK_ELSEWHERE] = run->recorded_ns > known ? run->recorded_ns - known : 0;
	table_add(&table, format_text("%u", run->description.rank), cells);
	return table;
}

enum { RANKS, LEAST, LEAST_RANK, MEDIAN, MEDIAN_RANK, MOST, MOST_RANK, SPREAD_CELLS };

COLUMN(ranks, NULL, NULL, UNIT_COUNT, MERGE_NONE, RANKS);
COLUMN(least, "min", "Least", UNIT_NS, MERGE_NONE, LEAST);
COLUMN(least_rank, "min_rank", "In rank", UNIT_COUNT, MERGE_NONE, LEAST_RANK);
COLUMN(median, "median", "Median", UNIT_NS, MERGE_NONE, MEDIAN);
COLUMN(median_rank, "median_rank", "In rank", UNIT_COUNT, MERGE_NONE, MEDIAN_RANK);
COLUMN(most, "max", "Most", UNIT_NS, MERGE_NONE, MOST);
COLUMN(most_rank, "max_rank", "In rank", UNIT_COUNT, MERGE_NONE, MOST_RANK);

static const struct table_kind spread_kind = {
	.name = "rank_times",
	.title = "Time of each rank",
	.unit = UNIT_NS,
	.cell_count = SPREAD_CELLS,
	.columns = COLUMNS(&ranks, &least, &least_rank, &median, &median_rank, &most, &most_rank),
	.lacks_total = true,
};

struct rank_time {
	uint64_t ns, rank;
};

static int by_time_and_rank(const void *left, const void *right)
{
	const struct rank_time *a = left;
	const struct rank_time *b = right;

	return a->ns != b->ns ? COMPARE(a->ns, b->ns) : COMPARE(a->rank, b->rank);
}

const char *rank_part_title(const struct table *all, enum rank_part part)
{
	const char *title = strchr(all->backends, '_');

	if (part == RANK_COMMUNICATING)
		return title ? format_text("In %s", title + 1) : "Communicating";
	return part == RANK_WAITING ? "Waiting for the device" : "Elsewhere";
}

struct table rank_times_spread(const struct table *all)
{
	struct table table = table_start(&spread_kind);
	size_t size = all->rows.count;

	if (!all->backends[0] || !size)
		return table;

	struct rank_time *times = allocate(size * sizeof(*times));

	for (enum rank_part part = 0; part < RANK_PARTS; part++) {
		for (size_t i = 0; i < size; i++)
			times[i] = (struct rank_time){ all->rows.items[i].cells[part],
						       all->rows.items[i].cells[RANK_NUMBER] };
		qsort(times, size, sizeof(*times), by_time_and_rank);

		struct rank_time middle = times[(size - 1) / 2];
		struct rank_time last = times[size - 1];
		const uint64_t cells[] = { size,	times->ns, times->rank, middle.ns,
					   middle.rank, last.ns,   last.rank };

		memcpy(table_append(&table, rank_part_title(all, part))->cells, cells,
		       sizeof(cells));
	}
	return table;
}
