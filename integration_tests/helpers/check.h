/* Assertions that end a test program with their place. */
#pragma once

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define EXPECT(actual, expected) \
	expect_equal((long long)(actual), (long long)(expected), #actual, __FILE__, __LINE__)
#define CHECK(status) EXPECT(status, 0)
#define REQUIRE(condition) EXPECT(!!(condition), true)

static inline void expect_equal(long long actual, long long expected, const char *text,
				const char *file, int line)
{
	if (actual != expected) {
		fprintf(stderr, "%s:%d: %s is %lld, not %lld\n", file, line, text, actual,
			expected);
		fflush(stdout);
		_exit(99);
	}
}
