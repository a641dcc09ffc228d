/* Device counters that wrap and drift, against a host clock that the test sets. */
#include "unit_tests/unit.h"
#include "utils/device/counter.h"
#include "utils/record/session.h"

#define MILLISECOND 1000000ull
#define SECOND (1000 * MILLISECOND)

/* The host's ticks are nanoseconds here. */
static uint64_t host_ns;
static struct control control = { .clock_kind = CLOCK_KIND_MONOTONIC };
struct control *session = &control;
bool session_counts_cycles, session_reports;

uint64_t session_ns_since(uint64_t ticks)
{
	return host_ns - ticks;
}

/* The linker puts this in the place of clock_gettime. */
int mock_clock_gettime(clockid_t clock, struct timespec *now) __asm__("__wrap_clock_gettime");
int mock_clock_gettime(__attribute__((unused)) clockid_t clock, struct timespec *now)
{
	*now = (struct timespec){ (time_t)(host_ns / SECOND), (long)(host_ns % SECOND) };
	return 0;
}

/* A counter of 10 ns ticks that shows `ticks` when the host's clock shows one second. */
static struct device_counter counter_at(uint64_t ticks, unsigned bits, unsigned command_bits)
{
	struct device_counter counter = { .ns_per_tick = 10,
					  .bits = bits,
					  .command_bits = command_bits };

	host_ns = SECOND;
	counter_add_sample(&counter, ticks, 0);
	return counter;
}

/* The times of a command that is submitted now. */
static struct device_times convert(struct device_counter *counter, uint64_t start, uint64_t end)
{
	struct device_times times = { 0 };

	counter_convert(counter, (struct interval){ start, end }, host_ns, &times);
	return times;
}

TEST(a_command_across_a_wrap_keeps_its_length_and_its_place)
{
	static const unsigned widths[] = { 22, 32, 36, 64 };

	for (unsigned i = 0; i < COUNT_OF(widths); i++) {
		uint64_t last = UINT64_MAX >> (64 - widths[i]);
		struct device_counter counter = counter_at(last - 99, widths[i], widths[i]);
		struct device_times across = convert(&counter, last - 9, 20);
		struct device_times after = convert(&counter, 50, 60);

		assert_int_equal(across.work.end - across.work.start, 300);
		assert_int_equal(after.work.start - across.work.end, 300);
		assert_in_range(after.start_ticks, SECOND + 1499, SECOND + 1500);
	}
}

TEST(wraps_between_two_samples_are_counted_from_the_hosts_clock)
{
	const uint64_t wrap = 1 << 22;
	struct device_counter counter = counter_at(0, 22, 22);
	struct device_times first = convert(&counter, 5, 6);

	host_ns += 7 * wrap * 10;
	assert_true(counter_needs_sample(&counter, host_ns));
	counter_add_sample(&counter, 0, 0);
	assert_int_equal(convert(&counter, 5, 6).work.start - first.work.start, 7 * wrap * 10);
}

TEST(a_commands_times_may_have_fewer_bits_than_the_counter)
{
	struct device_counter counter = counter_at((5ull << 32) - 100, 36, 32);

	assert_in_range(convert(&counter, 100, 200).start_ticks, SECOND + 1999, SECOND + 2000);
}

TEST(a_sample_expires_long_before_the_counter_wraps)
{
	struct device_counter narrow = counter_at(0, 22, 22); /* wraps in 42 ms */
	struct device_counter wide = counter_at(0, 64, 64);

	assert_false(counter_needs_sample(&narrow, host_ns + MILLISECOND));
	assert_true(counter_needs_sample(&narrow, host_ns + 10 * MILLISECOND));
	assert_false(counter_needs_sample(&wide, host_ns + 10 * MILLISECOND));
}

TEST(a_sample_lasts_longer_once_the_drift_is_known)
{
	struct device_counter counter = counter_at(0, 64, 64);

	assert_true(counter_needs_sample(&counter, host_ns + 11 * MILLISECOND));
	host_ns += SECOND;
	counter_add_sample(&counter, SECOND / 10, 0);
	assert_false(counter_needs_sample(&counter, host_ns + SECOND));
	assert_true(counter_needs_sample(&counter, host_ns + 2 * SECOND));
}

TEST(drift_moves_a_commands_start_and_not_its_length)
{
	const uint64_t ticks_in_a_second = 101000000; /* one percent fast */
	struct device_counter counter = counter_at(0, 64, 64);

	host_ns += SECOND;
	counter_add_sample(&counter, ticks_in_a_second, 0);

	struct device_times times = convert(&counter, 2 * ticks_in_a_second, 3 * ticks_in_a_second);

	assert_in_range(times.start_ticks, 3 * SECOND - 1, 3 * SECOND);
	assert_int_equal(times.work.end - times.work.start, ticks_in_a_second * 10);
}

TEST(a_command_never_starts_before_its_submission)
{
	struct device_counter counter = counter_at(1000, 32, 32);

	assert_int_equal(convert(&counter, 900, 950).start_ticks, SECOND);
}

TEST(a_length_is_rounded)
{
	struct device_counter counter = { .ns_per_tick = 1e9 / 19.2e6, .command_bits = 32 };
	struct device_times times = convert(&counter, UINT32_MAX - 3, 4);

	assert_int_equal(times.work.end - times.work.start, 417); /* 8 ticks of 52.083 ns */
}

TEST(two_pairs_give_the_length_of_a_host_tick)
{
	struct clock_pair first = { .ticks = 1000, .ns = 50 };
	struct clock_pair last = { .ticks = 5000, .ns = 1050 };

	assert_true(clock_ns_per_tick(first, last) == 0.25);
	assert_true(clock_ns_per_tick(first, first) == 1);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_command_across_a_wrap_keeps_its_length_and_its_place),
		cmocka_unit_test(wraps_between_two_samples_are_counted_from_the_hosts_clock),
		cmocka_unit_test(a_commands_times_may_have_fewer_bits_than_the_counter),
		cmocka_unit_test(a_sample_expires_long_before_the_counter_wraps),
		cmocka_unit_test(a_sample_lasts_longer_once_the_drift_is_known),
		cmocka_unit_test(drift_moves_a_commands_start_and_not_its_length),
		cmocka_unit_test(a_command_never_starts_before_its_submission),
		cmocka_unit_test(a_length_is_rounded),
		cmocka_unit_test(two_pairs_give_the_length_of_a_host_tick),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
