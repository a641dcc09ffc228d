/* Tables of ranks and of nodes, added up. */
#include <stdlib.h>
#include <string.h>

#include "unit_tests/unit.h"
#include "xprof/model/summary/merge.h"
#include "xprof/model/tables/kinds.h"

#define RANKS 60
#define RANKS_A_NODE 7
#define NAMES 12

static struct backend_choice backends[] = { { .name = "a", .title = "A" },
					    { .name = "b", .title = "B" } };

static struct merge empty_merge(void)
{
	struct merge merge = merge_start((backend_list){ backends, COUNT_OF(backends) });

	merge_host(&merge, "first");
	return merge;
}

/* As a rank's own tally has it. */
static void set_row(struct row *row, struct statistics numbers, uint32_t rank)
{
	row->cells[CELL_CALLS] = numbers.calls;
	row->cells[CELL_FAILED] = numbers.errors;
	row->cells[CELL_TOTAL] = row->cells[CELL_RANK_MIN] = row->cells[CELL_RANK_MAX] =
		numbers.total;
	row->cells[CELL_MIN] = numbers.min;
	row->cells[CELL_MAX] = numbers.max;
	row->cells[CELL_RANKS] = 1;
	row->cells[CELL_MAX_RANK] = rank;
}

static void add_row(struct merge *merge, const char *name, struct statistics numbers, uint32_t rank)
{
	struct table table = table_start(kind_numbered(SECTION_HOST));

	set_row(table_append(&table, name), numbers, rank);
	rank_set_add(&merge->ranks, rank);
	merge_table(merge, &table);
}

/* The column that CSV calls so, as reports give it. */
static uint64_t figure(const struct table *table, const struct row *row, const char *name)
{
	FOR_EACH (each, table->kind->columns) {
		const char *its_name = (*each)->csv_name ? (*each)->csv_name : (*each)->name;

		if (its_name && !strcmp(its_name, name))
			return column_integer(*each, table, row);
	}
	abort();
}

static uint64_t first_figure(const struct merge *merge, const char *name)
{
	const struct table *table = merge_tally(merge).tables.items;

	return figure(table, table->rows.items, name);
}

TEST(a_rank_whose_calls_all_failed_has_no_say_in_the_least_and_greatest)
{
	const struct statistics failed = { .calls = 2, .errors = 2, .max = 999 };
	struct merge merge = empty_merge();

	add_row(&merge, "f", failed, 0);
	add_row(&merge, "f", (struct statistics){ 2, 0, 30, 10, 20 }, 1);
	add_row(&merge, "f", failed, 2);
	assert_int_equal(first_figure(&merge, "calls"), 6);
	assert_int_equal(first_figure(&merge, "errors"), 4);
	assert_int_equal(first_figure(&merge, "min"), 10);
	assert_int_equal(first_figure(&merge, "max"), 20);
}

TEST(a_tie_for_the_most_goes_to_the_lowest_rank_in_any_order)
{
	struct merge merge = empty_merge();

	add_row(&merge, "f", (struct statistics){ 1, 0, 5, 5, 5 }, 7);
	add_row(&merge, "f", (struct statistics){ 1, 0, 5, 5, 5 }, 3);
	add_row(&merge, "f", (struct statistics){ 1, 0, 4, 4, 4 }, 1);
	add_row(&merge, "f", (struct statistics){ 1, 0, 5, 5, 5 }, 4);
	assert_int_equal(first_figure(&merge, "max_rank"), 3);
	assert_int_equal(first_figure(&merge, "rank_min"), 4);
}

TEST(a_rank_that_lacks_a_row_counts_as_zero)
{
	struct merge merge = empty_merge();

	add_row(&merge, "f", (struct statistics){ 1, 0, 9, 9, 9 }, 0);
	add_row(&merge, "g", (struct statistics){ 1, 0, 1, 1, 1 }, 1);
	assert_int_equal(first_figure(&merge, "rank_min"), 0);
	assert_int_equal(first_figure(&merge, "rank_mean"), 4);
	assert_int_equal(first_figure(&merge, "min"), 9);
}

static void check_row(const struct table *table, const struct row *row,
		      const struct statistics *of_all, const struct statistics of_ranks[RANKS])
{
	uint64_t least = UINT64_MAX;
	uint32_t slowest = 0;

	for (uint32_t rank = 0; rank < RANKS; rank++) {
		least = of_ranks[rank].total < least ? of_ranks[rank].total : least;
		slowest = of_ranks[rank].total > of_ranks[slowest].total ? rank : slowest;
	}
	assert_int_equal(figure(table, row, "calls"), of_all->calls);
	assert_int_equal(figure(table, row, "total"), of_all->total);
	assert_int_equal(figure(table, row, "min"), of_all->min);
	assert_int_equal(figure(table, row, "max"), of_all->max);
	assert_int_equal(figure(table, row, "rank_min"), least);
	assert_int_equal(figure(table, row, "rank_max"), of_ranks[slowest].total);
	assert_int_equal(figure(table, row, "max_rank"), slowest);
}

TEST(random_ranks_merged_node_by_node_agree_with_one_count_of_all_calls)
{
	static struct statistics of_all[NAMES];
	static struct statistics of_ranks[NAMES][RANKS];
	struct merge job = empty_merge();
	struct merge node = empty_merge();

	for (uint32_t rank = RANKS; rank-- > 0;) {
		for (long name = 0; name < NAMES; name++) {
			for (long calls = name % 2 + random() % 4; calls > 0; calls--) {
				uint64_t ns = 1 + (uint64_t)random() % 20;

				statistics_add(&of_all[name], ns);
				statistics_add(&of_ranks[name][rank], ns);
			}
			if (of_ranks[name][rank].calls)
				add_row(&node, format_text("%ld", name), of_ranks[name][rank],
					rank);
		}
		rank_set_add(&job.ranks, rank);
		if (rank % RANKS_A_NODE == 0) {
			merge_table(&job, node.tables.items);
			node = empty_merge();
		}
	}

	const struct table *table = merge_tally(&job).tables.items;

	assert_int_equal(table->rows.count, NAMES);
	FOR_EACH (row, table->rows) {
		long name = strtol(row->name, NULL, 10);

		check_row(table, row, &of_all[name], of_ranks[name]);
		assert_true(row == table->rows.items ||
			    row[-1].cells[CELL_TOTAL] >= row->cells[CELL_TOTAL]);
	}
}

TEST(failures_merge_by_their_status)
{
	const struct table_kind *kind = kind_numbered(SECTION_HOST);
	struct table table = table_start(kind);
	struct row *row = table_append(&table, "f");

	errors_add(&row->errors, (struct error){ "NO_MEMORY", 1, 10 });
	errors_add(&table.total.errors, (struct error){ "NO_MEMORY", 2, 20 });
	errors_add(&table.total.errors, (struct error){ "BUSY", 4, 40 });
	row_merge(kind, row, &table.total);
	assert_int_equal(figure(&table, row, "error_time"), 70);
	assert_string_equal(kind->remark(&table, row, -1),
			    "Failed: f, 70.00ns in all: 4 BUSY, 3 NO_MEMORY");
}

static void add_heading(struct merge *merge, const char *host, enum section section, int level,
			const char *titles)
{
	struct table table = table_start(kind_numbered(section));

	table.level = level;
	table.backends = titles;
	table.processes = 1;
	merge_host(merge, host);
	merge_table(merge, &table);
}

TEST(tables_come_in_order_and_count_each_host_and_backend_once)
{
	struct merge merge = empty_merge();

	add_heading(&merge, "first", SECTION_MARKS, 0, "");
	add_heading(&merge, "first", SECTION_HOST, 1, "BACKEND_B");
	add_heading(&merge, "second", SECTION_HOST, 1, "BACKEND_A");
	add_heading(&merge, "first", SECTION_HOST, 1, "BACKEND_B");
	add_heading(&merge, "second", SECTION_HOST, 2, "BACKEND_A");

	table_list tables = merge_tally(&merge).tables;

	assert_int_equal(merge.hosts, 2);
	assert_int_equal(tables.count, 3);
	assert_int_equal(tables.items[0].level, 2);
	assert_int_equal(tables.items[0].hosts, 1);
	assert_int_equal(tables.items[1].hosts, 2);
	assert_int_equal(tables.items[1].processes, 3);
	assert_string_equal(tables.items[1].backends, "BACKEND_A,BACKEND_B");
	assert_string_equal(tables.items[2].kind->name, "marks");
}

COLUMN(messages, "messages", "Messages", UNIT_COUNT, MERGE_SUM, 0);
COLUMN(smallest, "smallest", "Smallest", UNIT_BYTES, MERGE_MIN, 1);

static const struct table_kind peers = {
	.name = "peers",
	.cell_count = 2,
	.columns = COLUMNS(&messages, &smallest),
};

TEST(a_new_kind_needs_only_its_declaration)
{
	struct merge merge = empty_merge();

	for (uint64_t bytes = 9; bytes > 6; bytes--) {
		struct table table = table_start(&peers);

		table_add(&table, "left", (uint64_t[]){ 1, bytes });
		table_add(&table, "right", (uint64_t[]){ 2, bytes % 8 });
		merge_table(&merge, &table);
	}

	struct table sum = merge_table_of(&merge, &peers);

	assert_int_equal(figure(&sum, table_row(&sum, "left"), "smallest"), 7);
	assert_int_equal(figure(&sum, table_row(&sum, "right"), "smallest"), 0);
	assert_int_equal(figure(&sum, &sum.total, "messages"), 9);
	assert_int_equal(merge_tally(&merge).tables.count, 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(
			a_rank_whose_calls_all_failed_has_no_say_in_the_least_and_greatest),
		cmocka_unit_test(a_tie_for_the_most_goes_to_the_lowest_rank_in_any_order),
		cmocka_unit_test(a_rank_that_lacks_a_row_counts_as_zero),
		cmocka_unit_test(
			random_ranks_merged_node_by_node_agree_with_one_count_of_all_calls),
		cmocka_unit_test(failures_merge_by_their_status),
		cmocka_unit_test(tables_come_in_order_and_count_each_host_and_backend_once),
		cmocka_unit_test(a_new_kind_needs_only_its_declaration),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
