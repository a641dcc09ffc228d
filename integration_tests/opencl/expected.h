/* The program's own sums of its commands, from the runtime's profiling data. */
#pragma once

#include "integration_tests/helpers/scenario.h"
#include "integration_tests/opencl/setup.h"

#define MAX_ROWS 64

static struct expected_row {
	const char *name;
	long commands;
	unsigned long long ns, min_ns, max_ns;
	long transfers;
	unsigned long long bytes[4];
} expected_rows[MAX_ROWS];

enum direction { OTHER, H2D, D2H, D2D, NO_TRANSFER };

static bool uses_events;
static cl_event last_event;

/* The last argument of each command. */
#define EVENT (uses_events ? &last_event : NULL)

/* Calls `function`, and adds its command under its own name. */
#define ENQUEUE(direction, bytes, function, ...) \
	(CHECK(function(__VA_ARGS__, 0, NULL, EVENT)), add_command(#function, direction, bytes))

static inline struct expected_row *expected_row_for(const char *name)
{
	struct expected_row *entry = expected_rows;

	while (entry->name && strcmp(entry->name, name) != 0)
		entry++;
	entry->name = name;
	return entry;
}

static inline void add_bytes(const char *name, enum direction direction, size_t bytes)
{
	expected_row_for(name)->transfers++;
	expected_row_for(name)->bytes[direction] += bytes;
}

static inline void add_command(const char *name, enum direction direction, size_t bytes)
{
	struct expected_row *entry = expected_row_for(name);

	if (direction != NO_TRANSFER)
		add_bytes(name, direction, bytes);
	entry->commands++;
	if (!uses_events)
		return;
	CHECK(clWaitForEvents(1, &last_event));

	cl_ulong ns = device_ns(last_event);

	CHECK(clReleaseEvent(last_event));
	entry->ns += ns;
	entry->min_ns = entry->commands == 1 || ns < entry->min_ns ? ns : entry->min_ns;
	entry->max_ns = ns > entry->max_ns ? ns : entry->max_ns;
}

static inline void expect_rows(void)
{
	long commands = 0;
	long transfers = 0;

	for (const struct expected_row *entry = expected_rows; entry->name; entry++) {
		const unsigned long long *bytes = entry->bytes;

		expect_commands(entry->name, entry->commands, 0);
		if (uses_events)
			expect(".device.data.%s | [.time, .min, .max] == [%llu, %llu, %llu]",
			       entry->name, entry->ns, entry->min_ns, entry->max_ns);
		expect("traffic(\"%s\") == [%ld, %llu, {other: %llu, h2d: %llu, d2h: %llu, d2d: %llu}]",
		       entry->name, entry->transfers,
		       bytes[OTHER] + bytes[H2D] + bytes[D2H] + bytes[D2D], bytes[OTHER],
		       bytes[H2D], bytes[D2H], bytes[D2D]);
		commands += entry->commands;
		transfers += entry->transfers;
	}
	expect("commands(\"Total\") == %ld and traffic(\"Total\")[0] == %ld", commands, transfers);
}

/* With the argument "events" the program profiles itself; without, it asks for no event at all. */
static inline struct opencl open_for_commands(void)
{
	uses_events = argument_is("events");
	return open_with_kernel(uses_events ? CL_QUEUE_PROFILING_ENABLE : 0);
}

static inline void finish_commands(const struct opencl *cl)
{
	CHECK(clFinish(cl->queue));
	expect_rows();
}
