/* The scale of histograms: each doubling has the same number of buckets, and small values are
 * exact. */
#pragma once

#include <stdint.h>

/* 16 buckets to a doubling, so a value is within 1/32 of its bucket's middle. */
#define BUCKET_BITS 4

/* For a value up to INT64_MAX. */
static inline unsigned bucket_of(uint64_t value, unsigned bits)
{
	uint64_t raised = value + (1u << bits);
	unsigned shift = (63 ^ (unsigned)__builtin_clzll(raised)) - bits;

	return (unsigned)(raised >> shift) + ((shift - 1) << bits);
}

/* The least value in it. */
static inline uint64_t bucket_start(unsigned bucket, unsigned bits)
{
	uint64_t steps = 1u << bits;

	return ((steps + bucket % steps) << (bucket >> bits)) - steps;
}

static inline double bucket_middle(unsigned bucket, unsigned bits)
{
	return ((double)bucket_start(bucket, bits) + (double)(bucket_start(bucket + 1, bits) - 1)) /
	       2;
}
