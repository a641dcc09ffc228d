/* A test program is a set of scenarios, and prints what the tally must say. */
#pragma once

#include <stdarg.h>

#include "integration_tests/helpers/check.h"

struct scenario {
	const char *name;
	void (*run)(void);
};

/* The word after the scenario's name, or "". */
static const char *scenario_argument = "";

/* `scenarios` ends with an empty entry. */
static inline int run_scenario(const struct scenario *scenarios, int argc, char **argv)
{
	REQUIRE(argc >= 2);
	if (argc > 2)
		scenario_argument = argv[2];
	while (scenarios->name && strcmp(scenarios->name, argv[1]) != 0)
		scenarios++;
	REQUIRE(scenarios->name);
	scenarios->run();
	return 0;
}

static inline bool argument_is(const char *word)
{
	return !strcmp(scenario_argument, word);
}

/* Prints a jq condition that the JSON tally must meet. */
__attribute__((format(printf, 1, 2))) static inline void expect(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	fputs("expect ", stdout);
	vprintf(format, arguments);
	putchar('\n');
	fflush(stdout);
	va_end(arguments);
}

static inline void expect_calls(const char *function, long count)
{
	expect("calls(\"%s\") == %ld", function, count);
}

static inline void expect_commands(const char *name, long timed, long untimed)
{
	expect("commands(\"%s\") == %ld and .run.untimed_commands == %ld", name, timed, untimed);
}
