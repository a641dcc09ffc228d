#include "xprof/store/run/statistics.h"
#include "unit_tests/unit.h"

TEST(the_first_success_after_failures_sets_the_least)
{
	struct statistics numbers = { .calls = 2, .errors = 2 };

	statistics_add(&numbers, 7);
	statistics_add(&numbers, 9);
	assert_memory_equal(&numbers, &((struct statistics){ 4, 2, 16, 7, 9 }), sizeof(numbers));
}

TEST(zero_is_a_value_like_any_other)
{
	struct statistics numbers = { 0 };

	statistics_add(&numbers, 0);
	statistics_add(&numbers, 5);
	assert_memory_equal(&numbers, &((struct statistics){ 2, 0, 5, 0, 5 }), sizeof(numbers));
}

TEST(ticks_are_rounded_to_the_nearest_nanosecond_and_counts_stay)
{
	struct statistics numbers = { 3, 1, 10, 3, 7 };

	statistics_from_ticks(&numbers, 0.4);
	assert_memory_equal(&numbers, &((struct statistics){ 3, 1, 4, 1, 3 }), sizeof(numbers));
}

TEST(a_time_too_long_for_json_is_capped)
{
	struct statistics numbers = { 1, 0, UINT64_MAX, 1, UINT64_MAX };

	statistics_from_ticks(&numbers, 2);
	assert_int_equal(numbers.total, INT64_MAX);
	assert_int_equal(numbers.min, 2);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_first_success_after_failures_sets_the_least),
		cmocka_unit_test(zero_is_a_value_like_any_other),
		cmocka_unit_test(ticks_are_rounded_to_the_nearest_nanosecond_and_counts_stay),
		cmocka_unit_test(a_time_too_long_for_json_is_capped),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
