/* iprof's own messages, which go to stderr, and its exit statuses. */
#pragma once

#include <stdbool.h>

enum {
	EXIT_USAGE = 2,
	EXIT_LIMIT = 3,
	EXIT_NOT_EXECUTABLE = 126,
	EXIT_NOT_FOUND = 127,
	EXIT_SIGNAL_BASE = 128
};

#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))

extern bool debug_messages;

/* Each prints one line, whatever the arguments hold. */
PRINTF_LIKE(1) void say(const char *format, ...);
#define debug(...) (debug_messages ? say(__VA_ARGS__) : (void)0)
PRINTF_LIKE(2) _Noreturn void fail(int status, const char *format, ...);
