/* Every option, declared once for the parser and the help. */
#pragma once

#include <stddef.h>

/* An option with a short form has that letter as its key. */
enum option_key {
	OPTION_PROFILE = 256,
	OPTION_NO_PROFILE,
	OPTION_TRACE_OUTPUT,
	OPTION_ANALYSIS_OUTPUT,
	OPTION_CSV,
	OPTION_MAX_NAME_SIZE,
	OPTION_METADATA,
	OPTION_DEBUG,
	OPTION_TRACED_RANKS,
	OPTION_NO_ANALYSIS,
	OPTION_ANALYSIS,
	OPTION_ARCHIVE,
	OPTION_NO_ARCHIVE,
	OPTION_FROM_EVENTS,
	OPTION_TRANSPORT,
	OPTION_LTTNG_URL,
	OPTION_LTTNG_SESSION,
	OPTION_CUDA_TIMING,
	OPTION_START_PAUSED,
	OPTION_IGNORE_TOGGLE,
	OPTION_DELAY,
	OPTION_DURATION,
	OPTION_CAPTURE_RANGE,
	OPTION_CONTROL,
	OPTION_KERNELS,
	OPTION_EXCLUDE_KERNELS,
	OPTION_TRANSFERS,
	OPTION_MIN_TRANSFER,
	OPTION_SUBSCRIBER,
	OPTION_LTTNG_EVENTS,
	OPTION_CALL_STACKS,
	OPTION_SAMPLE_CPU,
	OPTION_FLAMEGRAPH,
	OPTION_SCRATCH,
	OPTION_JOB_WAIT,
};

struct option_entry {
	int key;
	const char *name;
	const char *value; /* its name in the help; in brackets if it may be left out */
	const char *help;  /* NULL keeps the option out of the help */
	const char *heading;
};

extern const struct option_entry option_table[];
extern const size_t option_count;

void option_table_print_help(void);
