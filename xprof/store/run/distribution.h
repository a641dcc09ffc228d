/* How a row's times are spread. Any number of these add up to the same in any order. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "utils/format/buckets.h"
#include "xprof/base/memory.h"

/* Hosts differ in their ticks, so buckets of ticks go into a finer scale of nanoseconds. */
#define BIN_BITS 6

struct bin {
	uint64_t value; /* within 4% of each time that it counts */
	uint64_t count;
};

/* Starts as zeros. */
struct distribution {
	uint64_t count; /* fewer than the row has, if some were recorded without it */
	uint64_t first;
	uint64_t first_start; /* in ticks; 0 once it is a whole rank's */
	unsigned __int128 squares;
	ARRAY(struct bin) bins; /* by rising value */
	uint64_t *buckets; /* while a run is read: every bucket's count, for a row of many times */
};

/* While a run is read, times are as they were recorded, and a bin's value is its bucket's number.
 */

void distribution_add_to_bucket(struct distribution *distribution, unsigned bucket, uint64_t count);
void distribution_add_any(struct distribution *distribution, uint64_t time, uint64_t start_ticks);

static inline void distribution_add(struct distribution *distribution, uint64_t time,
				    uint64_t start_ticks)
{
	if (unlikely(!distribution->buckets || start_ticks <= distribution->first_start)) {
		distribution_add_any(distribution, time, start_ticks);
		return;
	}
	distribution->count++;
	distribution->squares += (unsigned __int128)time * time;
	distribution->buckets[bucket_of(time & INT64_MAX, BUCKET_BITS)]++;
}

/* Ends that. `total` is the sum of the times. */
void distribution_to_ns(struct distribution *distribution, uint64_t total, double ns_per_tick);

/* From then on. */

void distribution_merge(struct distribution *sum, const struct distribution *added);
/* The least time that this many of a hundred do not exceed, given the least and greatest of all. */
uint64_t distribution_percentile(const struct distribution *distribution, unsigned percent,
				 uint64_t min, uint64_t max);
/* The standard deviation of all the times, and not of a sample. */
double distribution_deviation(const struct distribution *distribution, uint64_t total);

/* A bin in one word, as summaries store it. */
uint64_t bin_pack(struct bin bin);
struct bin bin_unpack(uint64_t word);
