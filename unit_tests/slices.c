#include <stdlib.h>

#include "unit_tests/unit.h"
#include "xprof/reports/html/curve.h"
#include "xprof/reports/html/slices.h"

TEST(short_slices_are_joined_and_long_ones_stay_exact)
{
	struct slices slices = slices_start(1000, 3);
	uint64_t added[3] = { 0 };
	uint64_t kept[3] = { 0 };
	uint64_t count = 0;

	for (uint64_t i = 0; i < 100000; i++) {
		uint64_t start = i * 100 + (uint64_t)random() % 1000;
		uint64_t length = i == 777 ? 3000000 : (uint64_t)random() % 50;

		slices_add(&slices, (uint32_t)(i % 3), i == 777, start, start + length);
		added[i % 3] += length;
	}
	slices_reduce(&slices, 200);
	assert_in_range(slices.groups.count, 50, 200);
	FOR_EACH (group, slices.groups) {
		kept[group->lane] += group->busy;
		count += group->count;
		assert_true(group->name ? group->count == 1 && group->end - group->start == 3000000
					: group->end - group->start < slices.joined_ns);
	}
	assert_memory_equal(added, kept, sizeof(added));
	assert_int_equal(count, 100000);
}

TEST(slices_that_all_overlap_fit_too)
{
	struct slices slices = slices_start(100, 1);

	for (uint64_t i = 0; i < 1000; i++)
		slices_add(&slices, 0, 0, i, (uint64_t)1e18 - i);
	assert_in_range(slices.groups.count, 1, 100);
}

TEST(a_curve_keeps_its_peak_and_its_last_value)
{
	static struct curve curve;
	double most = 0;

	for (uint64_t i = 0; i < 100000; i++)
		curve_add(&curve, i * 7, i == 4242 ? 1e9 : (double)i);
	assert_in_range(curve.count, CURVE_POINTS / 4, CURVE_POINTS);
	for (size_t i = 0; i < curve.count; i++)
		most = curve.points[i].most > most ? curve.points[i].most : most;
	assert_int_equal(most, 1e9);
	assert_int_equal(curve.points[curve.count - 1].last, 99999);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(short_slices_are_joined_and_long_ones_stay_exact),
		cmocka_unit_test(slices_that_all_overlap_fit_too),
		cmocka_unit_test(a_curve_keeps_its_peak_and_its_last_value),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
