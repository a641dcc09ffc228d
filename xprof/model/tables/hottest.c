#include "xprof/model/tables/hottest.h"

#include <string.h>

#include "xprof/base/display.h"
#include "xprof/model/tables/tally.h"

#define FUNCTIONS_SHOWN 20

/* A function's own samples include those in what was inlined into it. */
enum { SAMPLES, NS, SAMPLES_WITH_CALLEES, NS_WITH_CALLEES, CELLS };

static int by_falling_samples(const void *left, const void *right)
{
	const struct row *a = left;
	const struct row *b = right;
	int order = COMPARE(b->cells[SAMPLES], a->cells[SAMPLES]);

	if (!order)
		order = COMPARE(b->cells[SAMPLES_WITH_CALLEES], a->cells[SAMPLES_WITH_CALLEES]);
	return order ? order : strcmp(a->name, b->name);
}

static struct table hottest_few(const struct table *table, long max_name_size)
{
	struct table few = *table;
	struct row *rest = NULL;

	memset(&few.rows, 0, sizeof(few.rows));
	FOR_EACH (row, table->rows) {
		if (!row->cells[SAMPLES])
			break;
		if (few.rows.count < FUNCTIONS_SHOWN) {
			table_append(&few, display_name(row->name, max_name_size))->cells =
				row->cells;
			continue;
		}
		rest = rest ? rest : table_append(&few, "(other functions)");
		row_merge(table->kind, rest, row);
	}
	return few;
}

static bool counts_callees(UNUSED const struct table *table, const struct row *row)
{
	return row->cells[SAMPLES_WITH_CALLEES];
}

COLUMN(samples, "samples", "Samples", UNIT_COUNT, MERGE_SUM, SAMPLES, .csv_name = "calls");
COLUMN(own_time, "time", "Time", UNIT_NS, MERGE_SUM, NS, .csv_name = "total");
COLUMN(own_share, NULL, "Time(%)", UNIT_SHARE, MERGE_NONE, SAMPLES);
/* Times with callees overlap, and so cannot be added up. */
COLUMN(time_with_callees, "time_with_callees", NULL, UNIT_NS, MERGE_NONE, NS_WITH_CALLEES);
COLUMN(share_with_callees, NULL, "With callees(%)", UNIT_SHARE, MERGE_NONE, SAMPLES_WITH_CALLEES,
       .is_blank_in_total = true, .applies = counts_callees);

#define HOTTEST_KIND(its_name)                                                                    \
	{                                                                                         \
		.name = (its_name), .title = "CPU samples", .unit = UNIT_NS, .cell_count = CELLS, \
		.columns = COLUMNS(&samples, &own_time, &time_with_callees),                      \
		.text_columns = COLUMNS(&own_time, &own_share, &samples, &share_with_callees),    \
		.order = by_falling_samples, .abridge = hottest_few,                              \
	}

static const struct table_kind hottest_kind = HOTTEST_KIND("cpu");
static const struct table_kind hottest_of_rank_kind = HOTTEST_KIND("cpu_by_rank");

struct function {
	uint64_t *cells;
	const struct stack *last_in; /* so that recursion counts once */
};

static uint64_t *count_inside(struct table *table, struct index *functions,
			      const struct stack *stack, const char *name)
{
	struct function *function = index_get(functions, TEXT_KEY(name));

	if (!function->cells)
		function->cells = table_append(table, tally_row_name(name))->cells;
	function->cells[SAMPLES_WITH_CALLEES] += function->last_in == stack ? 0 : stack->samples;
	function->last_in = stack;
	return function->cells;
}

static const char **row_names_of(const struct stacks *stacks)
{
	const char **names = allocate(stacks->frames.count * sizeof(const char *));

	FOR_EACH (frame, stacks->frames)
		names[(*frame)->number] = frame_function_or_library(*frame);
	return names;
}

static void set_times(uint64_t *cells, const struct description *description)
{
	cells[NS] = cells[SAMPLES] * description_sample_period_ns(description);
	cells[NS_WITH_CALLEES] =
		cells[SAMPLES_WITH_CALLEES] * description_sample_period_ns(description);
}

struct table hottest_table(const struct run *run)
{
	const struct description *description = &run->description;
	struct table table = table_start(&hottest_kind);
	struct index functions = { .value_size = sizeof(struct function) };
	const char **names = row_names_of(run->stacks);

	ARRAY_APPEND(table.facts, (struct table_fact){ "hz", description->sample_hz, "Hz" });
	ARRAY_APPEND(table.facts,
		     (struct table_fact){ "lost_samples", description->samples.lost, NULL });
	FOR_EACH (each, run->stacks->all) {
		const struct stack *stack = *each;
		uint64_t *innermost = NULL;

		if (!stack->samples)
			continue;
		FOR_EACH (frame, stack->frames)
			if (!(*frame)->is_inlined)
				innermost = count_inside(&table, &functions, stack,
							 names[(*frame)->number]);
		if (!innermost)
			innermost = count_inside(&table, &functions, stack, "(other stacks)");
		innermost[SAMPLES] += stack->samples;
		table.total.cells[SAMPLES] += stack->samples;
	}
	table.total.cells[SAMPLES_WITH_CALLEES] = table.total.cells[SAMPLES];
	set_times(table.total.cells, description);
	FOR_EACH (row, table.rows)
		set_times(row->cells, description);
	table_sort(&table);
	return table;
}

struct table hottest_table_of_rank(const struct run *rank)
{
	struct table table = hottest_table(rank);

	table.kind = &hottest_of_rank_kind;
	table.rank = &rank->description;
	return table;
}
