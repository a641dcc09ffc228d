/* From a sensor's raw numbers to its readings. */
#include "xprof/record/samplers/sensors/meter.h"
#include "unit_tests/unit.h"
#include "utils/base/compiler.h"

#define SECOND 1000000000ull

static struct meter meter;
static struct moment now;
static struct stored_reading reading;

static void start(struct meter given, struct raw_value first)
{
	meter = given;
	now = (struct moment){ .ns = SECOND, .is_on = true };
	assert_int_equal(meter_take(&meter, &first, &now, SECOND, &reading), !given.accumulates);
}

static bool take(struct raw_value raw, uint64_t ns, uint64_t on_ns)
{
	now.ns += ns;
	now.on_ns += on_ns;
	now.last_on_ns = now.ns;
	return meter_take(&meter, &raw, &now, SECOND, &reading);
}

static struct raw_value count(uint64_t number)
{
	return (struct raw_value){ .has_count = true, .count = number };
}

static struct raw_value level(double value)
{
	return (struct raw_value){ .has_level = true, .level = value };
}

static const struct meter counter = { .accumulates = true, .scale = 1, .wraps_after = 999 };
static const struct meter energy = { .accumulates = true, .scale = 1e3, .unit = SENSOR_JOULES };

TEST(wraps_resets_and_steps_back)
{
	static const struct {
		uint64_t before, after, amount, resets;
	} cases[] = { { 10, 30, 20, 0 },  { 999, 0, 1, 0 },   { 900, 50, 150, 0 },
		      { 400, 50, 50, 1 }, { 400, 399, 0, 1 }, { 5000, 7, 7, 1 } };

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		start(counter, count(cases[i].before));
		assert_true(take(count(cases[i].after), SECOND, SECOND));
		assert_int_equal(reading.amount, cases[i].amount);
		assert_int_equal(meter.resets, cases[i].resets);
	}
}

TEST(a_switch_divides_the_amount_and_not_the_rate)
{
	start(energy, count(0));
	assert_true(take(count(200000), SECOND, SECOND / 4));
	assert_int_equal(reading.amount, 50000000);
	assert_int_equal(reading.length_ns, SECOND / 4);
	assert_true(reading.value == 200);
	assert_false(take(count(900000), SECOND, 0));
	assert_true(take(count(901000), SECOND, SECOND));
	assert_int_equal(reading.amount, 1000000);
}

TEST(a_short_stretch_keeps_the_rate)
{
	start(counter, count(0));
	take(count(100), SECOND, SECOND);
	take(count(110), 1000, 1000);
	assert_int_equal(reading.amount, 10);
	assert_true(reading.value == 100);
}

TEST(a_stale_number_waits_for_the_next)
{
	struct raw_value raw = { .has_count = true, .count = 5, .own_ns = 7 * SECOND };

	start(counter, raw);
	assert_false(take(raw, SECOND, SECOND));
	raw.count += 40;
	raw.own_ns += 4 * SECOND;
	assert_true(take(raw, SECOND, SECOND));
	assert_int_equal(reading.length_ns, 2 * SECOND);
	assert_true(reading.value == 10);
}

TEST(energy_from_power_unless_it_is_counted)
{
	start(energy, level(100));
	assert_true(take(level(300), 2 * SECOND, 2 * SECOND));
	assert_int_equal(reading.amount, 400000000);
	start(energy, count(0));
	assert_false(take(level(300), SECOND, SECOND));
	assert_true(take(count(1000), SECOND, SECOND));
	assert_int_equal(reading.amount, 1000000);
}

TEST(a_level_counts_only_while_recording_is_on)
{
	start((struct meter){ .scale = 1 }, level(5));
	now.is_on = false;
	assert_false(take(level(6), SECOND, SECOND / 2));
	now.is_on = true;
	assert_true(take(level(7), SECOND, SECOND / 4));
	assert_int_equal(reading.length_ns, SECOND / 4);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(wraps_resets_and_steps_back),
		cmocka_unit_test(a_switch_divides_the_amount_and_not_the_rate),
		cmocka_unit_test(a_short_stretch_keeps_the_rate),
		cmocka_unit_test(a_stale_number_waits_for_the_next),
		cmocka_unit_test(energy_from_power_unless_it_is_counted),
		cmocka_unit_test(a_level_counts_only_while_recording_is_on),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
