#include "xprof/store/run/distribution.h"

#include <math.h>
#include <string.h>

#include "utils/format/counters.h"
#include "xprof/store/run/clocks.h"

#define PACKED_COUNT_BITS 52
/* From here on a table of all buckets, which is quicker than the bins, is worth its 8 KB. */
#define MANY_TIMES 4096
#define BUCKET_COUNT (bucket_of(INT64_MAX, BUCKET_BITS) + 1)

typedef unsigned __int128 wide;

/* Of the first bin that has no lower value. */
static size_t place_of(const struct distribution *distribution, uint64_t value)
{
	size_t low = 0;

	for (size_t high = distribution->bins.count; low < high;) {
		size_t middle = (low + high) / 2;

		if (distribution->bins.items[middle].value < value)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static bool is_at(const struct distribution *distribution, size_t place, uint64_t value)
{
	return place < distribution->bins.count && distribution->bins.items[place].value == value;
}

static size_t find_or_insert(struct distribution *distribution, uint64_t value)
{
	size_t place = place_of(distribution, value);

	if (is_at(distribution, place, value))
		return place;
	ARRAY_APPEND(distribution->bins, (struct bin){ 0, 0 });

	struct bin *bin = &distribution->bins.items[place];

	memmove(bin + 1, bin, (distribution->bins.count - 1 - place) * sizeof(*bin));
	*bin = (struct bin){ value, 0 };
	return place;
}

void distribution_add_to_bucket(struct distribution *distribution, unsigned bucket, uint64_t count)
{
	size_t place = find_or_insert(distribution, bucket);

	distribution->bins.items[place].count += count;
}

static void offer_as_first(struct distribution *distribution, uint64_t time, uint64_t start_ticks)
{
	if (!distribution->count ||
	    time_comes_first(time, start_ticks, distribution->first, distribution->first_start)) {
		distribution->first = time;
		distribution->first_start = start_ticks;
	}
}

void distribution_add_any(struct distribution *distribution, uint64_t time, uint64_t start_ticks)
{
	offer_as_first(distribution, time, start_ticks);
	distribution->count++;
	distribution->squares += (wide)time * time;
	distribution_add_to_bucket(distribution, bucket_of(time & INT64_MAX, BUCKET_BITS), 1);
	if (distribution->count == MANY_TIMES)
		distribution->buckets = allocate(BUCKET_COUNT * sizeof(uint64_t));
}

/* Around the mean. A process may have died between its stores, which can make it seem negative. */
static wide squared_deviations(const struct distribution *distribution, uint64_t total)
{
	wide of_mean = (wide)total * total / distribution->count;

	return distribution->squares > of_mean ? distribution->squares - of_mean : 0;
}

static uint64_t value_of_bin(unsigned bin)
{
	return bucket_start(bin, BIN_BITS) +
	       (bucket_start(bin + 1, BIN_BITS) - bucket_start(bin, BIN_BITS)) / 2;
}

static uint64_t bin_value_in_ns(unsigned bucket, double ns_per_tick)
{
	double ns = fmin(bucket_middle(bucket, BUCKET_BITS) * ns_per_tick + 0.5, LONGEST_RUN);

	return value_of_bin(bucket_of((uint64_t)ns, BIN_BITS));
}

/* The deviations are converted, and not the squares, so that a rounded total adds none. */
void distribution_to_ns(struct distribution *distribution, uint64_t total, double ns_per_tick)
{
	if (!distribution->count)
		return;
	for (unsigned i = 0; distribution->buckets && i < BUCKET_COUNT; i++)
		if (distribution->buckets[i])
			distribution_add_to_bucket(distribution, i, distribution->buckets[i]);
	distribution->buckets = NULL;

	struct bin *bins = distribution->bins.items;
	size_t count = 0;

	if (ns_per_tick != 1) {
		wide total_ns = ticks_to_ns(total, ns_per_tick);
		double deviations = (double)squared_deviations(distribution, total);

		distribution->squares = total_ns * total_ns / distribution->count +
					(wide)fmin(deviations * ns_per_tick * ns_per_tick, 0x1p126);
		distribution->first = ticks_to_ns(distribution->first, ns_per_tick);
	}
	FOR_EACH (bin, distribution->bins) {
		bin->value = bin_value_in_ns((unsigned)bin->value, ns_per_tick);
		if (count && bins[count - 1].value == bin->value)
			bins[count - 1].count += bin->count;
		else
			bins[count++] = *bin;
	}
	distribution->bins.count = count;
}

void distribution_merge(struct distribution *sum, const struct distribution *added)
{
	size_t place = 0;

	if (!added->count)
		return;
	offer_as_first(sum, added->first, added->first_start);
	sum->count += added->count;
	sum->squares += added->squares;
	FOR_EACH (bin, added->bins) {
		while (place < sum->bins.count && sum->bins.items[place].value < bin->value)
			place++;
		if (!is_at(sum, place, bin->value))
			find_or_insert(sum, bin->value);
		sum->bins.items[place].count += bin->count;
	}
}

uint64_t distribution_percentile(const struct distribution *distribution, unsigned percent,
				 uint64_t min, uint64_t max)
{
	wide count = 0;

	/* The bins of a process that is running, or was killed, may be a little ahead of its count.
	 */
	FOR_EACH (bin, distribution->bins)
		count += bin->count;

	wide rank = (count * percent + 99) / 100;

	if (rank <= 1)
		return min;
	if (rank == count)
		return max;

	const struct bin *bin = distribution->bins.items;

	for (; rank > bin->count; bin++)
		rank -= bin->count;
	return bin->value < min ? min : bin->value > max ? max : bin->value;
}

double distribution_deviation(const struct distribution *distribution, uint64_t total)
{
	return sqrt((double)squared_deviations(distribution, total) / (double)distribution->count);
}

uint64_t bin_pack(struct bin bin)
{
	return (uint64_t)bucket_of(bin.value, BIN_BITS) << PACKED_COUNT_BITS |
	       bin.count % (1ull << PACKED_COUNT_BITS);
}

struct bin bin_unpack(uint64_t word)
{
	unsigned bin = (unsigned)(word >> PACKED_COUNT_BITS);
	unsigned last = bucket_of((uint64_t)LONGEST_RUN, BIN_BITS);

	return (struct bin){ value_of_bin(bin < last ? bin : last),
			     word % (1ull << PACKED_COUNT_BITS) };
}
