#include <stdlib.h>

#include "unit_tests/unit.h"
#include "utils/device/busy.h"

#define TIMELINE 400000

/* Several windows' worth of intervals, each a little out of order. */
TEST(random_intervals_agree_with_a_plain_array)
{
	static bool covered[TIMELINE + 1000];
	static struct busy_set set;

	for (uint64_t now = 1; now < TIMELINE; now += 20) {
		uint64_t start = now + (uint64_t)random() % 500;
		struct interval added = { start, start + (uint64_t)random() % 15 };
		uint64_t newly_covered = 0;

		for (uint64_t time = added.start; time < added.end; time++) {
			newly_covered += !covered[time];
			covered[time] = true;
		}
		assert_int_equal(busy_set_add(&set, added), newly_covered);
	}
	assert_true(set.forgotten_until > 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(random_intervals_agree_with_a_plain_array),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
