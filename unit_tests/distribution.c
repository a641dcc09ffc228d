/* Times go through the tracer's rows into a counter file in memory, and into the reader's bins. */
#include <math.h>
#include <string.h>

#include "unit_tests/unit.h"
#include "utils/base/lock.h"
#include "utils/record/counter_file.h"
#include "utils/record/row.h"
#include "xprof/store/run/clocks.h"
#include "xprof/store/run/distribution.h"

#define TIMES 25000

static _Alignas(RECORD_UNIT) char file[1 << 20];
static size_t used = sizeof(struct counters_header);
static bool has_spare_room = true;

void *counter_file_append(enum record_kind kind, const void *record, size_t size, const void *tail,
			  size_t tail_size)
{
	size_t units = (size + tail_size + RECORD_UNIT - 1) / RECORD_UNIT;
	struct record_head *head = memcpy(file + used, record, size);

	if (tail)
		memcpy(file + used + size, tail, tail_size);
	*head = (struct record_head){ (uint16_t)kind, (uint16_t)units };
	used += units * RECORD_UNIT;
	return head;
}

bool counter_file_reserve(size_t size)
{
	return used + size < sizeof(file);
}

bool counter_file_can_spare(size_t size)
{
	return has_spare_room && counter_file_reserve(size);
}

void *counter_file_at(uint32_t offset)
{
	return file + offset;
}

uint32_t counter_file_offset(const void *record)
{
	return (uint32_t)((const char *)record - file);
}

static struct counter_row *new_row(void)
{
	return row_append_for_times(RECORD_CALLS, &(struct counter_row){ .min = UINT64_MAX }, NULL,
				    0);
}

static uint64_t stored_count(struct counter_row *row, unsigned bucket)
{
	uint64_t count = 0;

	for (uint32_t offset = row_distribution(row)->newest_buckets; offset;) {
		const struct buckets_record *each = counter_file_at(offset);
		const struct few_times_record *few = counter_file_at(offset);
		size_t size = (size_t)each->head.units * RECORD_UNIT - sizeof(*each);

		if (few->head.kind == RECORD_FEW_TIMES) {
			for (size_t i = 0; i < COUNT_OF(few->buckets); i++)
				count += few->buckets[i] == bucket + 1;
			break;
		}
		if (bucket - each->first < size / sizeof(*each->counts))
			count += each->counts[bucket - each->first];
		offset = each->older;
	}
	return count;
}

/* Each doubling up to 2^bits is as likely as the others. */
static uint64_t any_time(unsigned bits)
{
	return (uint64_t)exp2(bits * (double)random() / RAND_MAX);
}

static int by_value(const void *left, const void *right)
{
	return COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

TEST(buckets_leave_no_gaps_and_are_narrow)
{
	for (unsigned bucket = 0; bucket < bucket_of(INT64_MAX, BUCKET_BITS); bucket++) {
		uint64_t least = bucket_start(bucket, BUCKET_BITS);
		uint64_t greatest = bucket_start(bucket + 1, BUCKET_BITS) - 1;

		assert_int_equal(bucket_of(least, BUCKET_BITS), bucket);
		assert_int_equal(bucket_of(greatest, BUCKET_BITS), bucket);
		assert_true(bucket_middle(bucket, BUCKET_BITS) <= (double)least * (1 + 1.001 / 32));
	}
	assert_int_equal(bucket_of(0, BUCKET_BITS), 0);
}

TEST(a_row_holds_what_the_reader_counts_from_the_same_times)
{
	for (unsigned bits = 3; bits < 50; bits += 3) {
		struct counter_row *row = new_row();
		const struct distribution_record *stored = row_distribution(row);
		struct distribution read = { 0 };

		for (uint64_t start = 1; start <= TIMES; start++) {
			uint64_t time = any_time(bits) - 1;

			row_add_time(row, time, start);
			distribution_add(&read, time, start);
		}
		assert_int_equal(row->measured, TIMES);
		assert_int_equal(stored->first, read.first);
		assert_true(distribution_squares(stored) == read.squares);

		struct distribution kept = { 0 };

		distribution_add(&kept, stored->first, stored->first_start);
		for (unsigned bucket = 0; bucket <= bucket_of(row->max, BUCKET_BITS); bucket++)
			if (stored_count(row, bucket))
				distribution_add_to_bucket(&kept, bucket,
							   stored_count(row, bucket));
		distribution_to_ns(&kept, row->total, 1);
		distribution_to_ns(&read, row->total, 1);
		assert_int_equal(kept.bins.count, read.bins.count);
		assert_memory_equal(kept.bins.items, read.bins.items,
				    read.bins.count * sizeof(struct bin));
	}
}

TEST(the_first_is_the_one_that_started_first)
{
	struct counter_row *row = new_row();

	for (uint64_t depth = 5; depth > 0; depth--)
		row_add_time(row, 100 - 2 * depth, depth);
	row_add_time(row, 93, 200);
	assert_int_equal(row_distribution(row)->first, 98);
	assert_int_equal(stored_count(row, bucket_of(90, BUCKET_BITS)), 1);
}

TEST(a_row_of_few_times_takes_little_room)
{
	struct counter_row *row = new_row();
	size_t before = used;

	row_add_time(row, any_time(40), 1);
	assert_int_equal(used, before);
	for (uint64_t start = 2; start < 30; start++)
		row_add_time(row, any_time(40), start);
	assert_int_equal(used, before + RECORD_UNIT);
}

TEST(the_table_of_short_times_covers_exactly_the_first_record_of_buckets)
{
	struct counter_row *row = new_row();

	for (uint64_t start = 1; start < 100; start++)
		row_add_time(row, SHORT_TICKS - 1, start);

	const struct buckets_record *stored =
		counter_file_at(row_distribution(row)->newest_buckets);
	size_t size = (size_t)stored->head.units * RECORD_UNIT - sizeof(*stored);

	assert_int_equal(stored->first, 0);
	assert_int_equal(bucket_start(size / sizeof(*stored->counts), BUCKET_BITS), SHORT_TICKS);
}

TEST(full_counts_and_sums_go_on)
{
	struct counter_row *row = new_row();
	struct distribution_record *stored = row_distribution(row);

	for (int i = 0; i < 100; i++)
		row_add_time(row, 7, 1);
	stored->short_counts[7] = UINT32_MAX - 1;

	uint64_t before = stored_count(row, 7);

	for (uint64_t i = 0; i < 4; i++)
		row_add_time(row, 7, 3 + i);
	assert_int_equal(stored_count(row, 7), before + 4);
	stored->squares[0] = UINT64_MAX;
	row_add_time(row, 7, 9);
	assert_true(distribution_squares(stored) == (unsigned __int128)UINT64_MAX + 49);
}

TEST(without_room_for_buckets_a_row_still_counts)
{
	struct counter_row *row = new_row();

	has_spare_room = false;
	for (uint64_t time = 1; time <= 3; time++)
		row_add_time(row, time, time);
	has_spare_room = true;
	assert_true(row_distribution(row)->lacks_buckets);
	assert_int_equal(row->measured, 3);
	assert_int_equal(row->total, 6);
}

static void assert_near(double value, double exact, double share)
{
	assert_true(fabs(value - exact) <= share * exact + 1);
}

/* Times of 2^bits at most above `least`, from hosts whose ticks differ. */
static void check_merged(uint64_t least, unsigned bits)
{
	static const double ns_per_tick[] = { 1, 1 / 2.6, 1 / 2.60001, 40, 0.3 };
	static uint64_t all[TIMES];
	struct distribution sum = { 0 };
	uint64_t total_ns = 0;
	size_t count = 0;
	double deviations = 0;

	for (size_t host = 0; host < COUNT_OF(ns_per_tick); host++) {
		struct distribution part = { 0 };
		uint64_t total = 0;

		for (size_t i = 0; i < TIMES / COUNT_OF(ns_per_tick); i++) {
			uint64_t ticks = ns_to_ticks(least + any_time(bits), ns_per_tick[host]);

			distribution_add(&part, ticks, i);
			total += ticks;
			all[count++] = ticks_to_ns(ticks, ns_per_tick[host]);
		}
		distribution_to_ns(&part, total, ns_per_tick[host]);
		total_ns += ticks_to_ns(total, ns_per_tick[host]);
		FOR_EACH (bin, part.bins)
			assert_int_equal(bin_unpack(bin_pack(*bin)).value, bin->value);
		distribution_merge(&sum, &part);
	}
	qsort(all, TIMES, sizeof(*all), by_value);
	for (unsigned percent = 1; percent <= 100; percent++) {
		uint64_t exact = all[TIMES / 100 * percent - 1];

		assert_near((double)distribution_percentile(&sum, percent, all[0], all[TIMES - 1]),
			    (double)exact, 0.04);
	}
	for (size_t i = 0; i < TIMES; i++)
		deviations += pow((double)all[i] - (double)total_ns / TIMES, 2);
	assert_near(distribution_deviation(&sum, total_ns), sqrt(deviations / TIMES), 0.01);
}

TEST(merged_percentiles_and_deviations_are_near_the_exact_ones)
{
	for (unsigned bits = 4; bits < 44; bits += 3)
		check_merged(0, bits);
}

TEST(a_deviation_that_is_tiny_beside_the_mean_is_kept)
{
	check_merged(10000000000, 10);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(buckets_leave_no_gaps_and_are_narrow),
		cmocka_unit_test(a_row_holds_what_the_reader_counts_from_the_same_times),
		cmocka_unit_test(the_first_is_the_one_that_started_first),
		cmocka_unit_test(a_row_of_few_times_takes_little_room),
		cmocka_unit_test(
			the_table_of_short_times_covers_exactly_the_first_record_of_buckets),
		cmocka_unit_test(full_counts_and_sums_go_on),
		cmocka_unit_test(without_room_for_buckets_a_row_still_counts),
		cmocka_unit_test(merged_percentiles_and_deviations_are_near_the_exact_ones),
		cmocka_unit_test(a_deviation_that_is_tiny_beside_the_mean_is_kept),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
