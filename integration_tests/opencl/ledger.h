/* The program's own account of its commands, from the runtime's profiling data. */
#pragma once

#include "integration_tests/helpers/scenario.h"
#include "integration_tests/opencl/setup.h"

#define LEDGER_SIZE 64

static struct ledger_entry {
	const char *name;
	long commands;
	unsigned long long ns, min_ns, max_ns;
	long transfers;
	unsigned long long bytes[4];
} ledger[LEDGER_SIZE];

enum ledger_direction { OTHER, H2D, D2H, D2D, NO_TRANSFER };

static bool ledger_has_events;
static cl_event ledger_event;

/* The last argument of each command. */
#define EVENT (ledger_has_events ? &ledger_event : NULL)

/* Calls `function`, and books it under its own name. */
#define BOOK(direction, bytes, function, ...) \
	(CHECK(function(__VA_ARGS__, 0, NULL, EVENT)), book(#function, direction, bytes))

static inline struct ledger_entry *ledger_entry_for(const char *name)
{
	struct ledger_entry *entry = ledger;

	while (entry->name && strcmp(entry->name, name) != 0)
		entry++;
	entry->name = name;
	return entry;
}

static inline void book_bytes(const char *name, enum ledger_direction direction, size_t bytes)
{
	ledger_entry_for(name)->transfers++;
	ledger_entry_for(name)->bytes[direction] += bytes;
}

static inline void book(const char *name, enum ledger_direction direction, size_t bytes)
{
	struct ledger_entry *entry = ledger_entry_for(name);

	if (direction != NO_TRANSFER)
		book_bytes(name, direction, bytes);
	entry->commands++;
	if (!ledger_has_events)
		return;
	CHECK(clWaitForEvents(1, &ledger_event));

	cl_ulong ns = device_ns(ledger_event);

	CHECK(clReleaseEvent(ledger_event));
	entry->ns += ns;
	entry->min_ns = entry->commands == 1 || ns < entry->min_ns ? ns : entry->min_ns;
	entry->max_ns = ns > entry->max_ns ? ns : entry->max_ns;
}

static inline void expect_ledger(void)
{
	long commands = 0;
	long transfers = 0;

	for (const struct ledger_entry *entry = ledger; entry->name; entry++) {
		const unsigned long long *bytes = entry->bytes;

		expect_commands(entry->name, entry->commands, 0);
		if (ledger_has_events)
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
static inline struct opencl open_with_ledger(void)
{
	ledger_has_events = argument_is("events");
	return open_with_kernel(ledger_has_events ? CL_QUEUE_PROFILING_ENABLE : 0);
}

static inline void close_ledger(const struct opencl *cl)
{
	CHECK(clFinish(cl->queue));
	expect_ledger();
}
