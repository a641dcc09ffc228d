#include <stdlib.h>

#include "unit_tests/unit.h"
#include "xprof/base/memory.h"
#include "xprof/base/rank_set.h"

#define RANKS 3000

/* NULL if it is refused. */
static const char *parsed(const char *list, uint32_t limit)
{
	struct rank_set set = { 0 };

	return rank_set_parse(&set, list, limit) ? rank_set_text(&set) : NULL;
}

TEST(random_ranks_agree_with_a_plain_array)
{
	static bool added[RANKS];
	struct rank_set set = { 0 };
	uint32_t count = 0;
	uint32_t next = MAX_RANKS;

	for (uint32_t step = 1; step < RANKS; step++) {
		uint32_t rank = (uint32_t)random() % step;

		count += !added[rank];
		added[rank] = true;
		rank_set_add(&set, rank);
	}
	assert_int_equal(set.count, count);
	for (uint32_t rank = RANKS; rank-- > 0;) {
		next = added[rank] ? rank : next;
		assert_int_equal(rank_set_has(&set, rank), added[rank]);
		assert_int_equal(rank_set_next(&set, rank), next);
	}
}

TEST(a_list_is_joined_into_ranges_and_cut_at_the_limit)
{
	assert_string_equal(parsed("3", MAX_RANKS), "rank 3");
	assert_string_equal(parsed("65, 0,62 - 64,63", MAX_RANKS), "ranks 0,62-65");
	assert_string_equal(parsed("2-100", 5), "ranks 2-4");
}

TEST(a_long_list_is_shortened)
{
	assert_string_equal(parsed("0,2,4,6,8,10,12,14,16,18,20,22-23,25-29,40", MAX_RANKS),
			    "ranks 0,2,4,6,8,10,12,14,16,18,20,22-23 and 6 more");
}

TEST(what_is_no_list_is_refused)
{
	static const char *const lists[] = { "", "-1", "3-", "4-2", "1,,2", "x", "4194304" };

	for (size_t i = 0; i < COUNT_OF(lists); i++)
		assert_null(parsed(lists[i], MAX_RANKS));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(random_ranks_agree_with_a_plain_array),
		cmocka_unit_test(a_list_is_joined_into_ranges_and_cut_at_the_limit),
		cmocka_unit_test(a_long_list_is_shortened),
		cmocka_unit_test(what_is_no_list_is_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
