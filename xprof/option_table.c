#include "xprof/option_table.h"

#include <stdio.h>

#include "xprof/backends.h"

const struct option_entry option_table[] = {
	{ 'b', "backends", "LIST", "name[:level],...; backends of one level share a table",
	  "Recording" },
	{ 'm', "tracing-mode", "MODE",
	  "minimal (submissions and waits), default or full (with sources)", NULL },
	{ OPTION_NO_ANALYSIS, "no-analysis", NULL, "keep a full trace, and print no report", NULL },
	{ OPTION_TRANSPORT, "transport", "NAME",
	  "keep a full trace through ctf (our own recorder) or lttng", NULL },
	{ OPTION_LTTNG_URL, "lttng-url", "URL",
	  "with lttng: stream to lttng-relayd at net://HOST[:PORT:PORT]", NULL },
	{ OPTION_LTTNG_SESSION, "lttng-session", "NAME",
	  "with lttng: send the events to a session of yours", NULL },
	{ OPTION_LTTNG_EVENTS, "lttng-events", "GLOBS",
	  "with lttng: also keep the program's tracepoints, as in 'provider:*'", NULL },
	{ OPTION_PROFILE, "profile", NULL, "time device commands (the default)", NULL },
	{ OPTION_NO_PROFILE, "no-profile", NULL, "leave queues and events alone", NULL },
	{ OPTION_CUDA_TIMING, "cuda-timing", "SOURCE",
	  "events (the default), or cupti for exact times and kernels in graphs", NULL },
	{ OPTION_CALL_STACKS, "call-stacks", NULL,
	  "record where each submission, transfer and wait comes from", NULL },
	{ OPTION_SAMPLE_CPU, "sample-cpu", "[=HZ]",
	  "sample every thread's call stack; default 997 Hz", NULL },
	{ OPTION_SUBSCRIBER, "subscriber", "FILE",
	  "load a plugin that gets the events live; may be repeated", NULL },
	{ OPTION_TRACE_OUTPUT, "trace-output", "DIR",
	  "keep the run in DIR, which must be new or empty", NULL },

	{ OPTION_TRACED_RANKS, "traced-ranks", "LIST",
	  "trace only these, as in 0,4-7; default -1, for all", "Jobs" },
	{ OPTION_JOB_WAIT, "job-wait", "TIME",
	  "how long the report waits for other ranks to end; default 60 s", NULL },
	{ OPTION_SCRATCH, "scratch", "DIR",
	  "record in a node-local DIR; automatic on shared file systems", NULL },

	{ OPTION_START_PAUSED, "start-paused", NULL,
	  "record nothing until the program or --control switches on", "When to record" },
	{ OPTION_IGNORE_TOGGLE, "ignore-toggle", NULL,
	  "overrule the program's own starts and stops", NULL },
	{ OPTION_DELAY, "delay", "TIME", "record nothing before this; seconds, or 200ms, 5m, 1h",
	  NULL },
	{ OPTION_DURATION, "duration", "TIME", "record nothing later than this after the delay",
	  NULL },
	{ OPTION_CAPTURE_RANGE, "capture-range", "GLOBS",
	  "record only while a range of such a name is open", NULL },
	{ OPTION_CONTROL, "control", "PID",
	  "with start or stop: switch the run of that iprof or program", NULL },

	{ OPTION_KERNELS, "kernels", "GLOBS", "only kernels of such names",
	  "Which device work to keep, also with -r on a trace" },
	{ OPTION_EXCLUDE_KERNELS, "exclude-kernels", "GLOBS", "no kernels of such names", NULL },
	{ OPTION_TRANSFERS, "transfers", "LIST",
	  "only transfers of h2d, d2h, d2d and other; or none", NULL },
	{ OPTION_MIN_TRANSFER, "min-transfer", "SIZE",
	  "no smaller transfers; bytes, or 64K, 1.5MB, 2GiB", NULL },

	{ 'r', "replay", "[DIR]", "report on a kept run; by default the newest", "Report" },
	{ 't', "trace", NULL, "keep a full trace, and list its events", NULL },
	{ 'l', "timeline", "[FILE]",
	  "keep a full trace, and write it for Perfetto; default out.pftrace", NULL },
	{ OPTION_FLAMEGRAPH, "flamegraph", "FILE", "write stacks as FILE.svg or FILE.folded",
	  NULL },
	{ OPTION_FROM_EVENTS, "from-events", NULL,
	  "with -r: make the tally from the trace, not from the counters", NULL },
	{ 'j', "json", NULL, "the tally as one line of JSON", NULL },
	{ OPTION_CSV, "csv", NULL, "the tally as CSV", NULL },
	{ 'e', "extended", NULL, "a table for each process, thread and device", NULL },
	{ 'k', "kernel-verbose", NULL, "split kernels by launch shape", NULL },
	{ OPTION_MAX_NAME_SIZE, "max-name-size", "N",
	  "shorten names to N characters; default 80, -1 for none", NULL },
	{ OPTION_METADATA, "metadata", NULL, "also show the command, the host and the versions",
	  NULL },
	{ OPTION_ANALYSIS_OUTPUT, "analysis-output", "FILE",
	  "write the report to FILE, not to stdout", NULL },

	{ OPTION_DEBUG, "debug", "[LEVEL]", "say what iprof does", "Other" },
	{ 'v', "version", NULL, "print the version", NULL },
	{ 'h', "help", NULL, "print this help", NULL },

	/* THAPI's. They are declared so that none is taken for a prefix of another option. */

	{ 's', "sample", NULL, NULL, NULL },

	{ OPTION_ANALYSIS, "analysis", NULL, NULL, NULL },

	{ OPTION_ARCHIVE, "archive", NULL, NULL, NULL },
	{ OPTION_NO_ARCHIVE, "no-archive", NULL, NULL, NULL },
};

const size_t option_count = sizeof(option_table) / sizeof(*option_table);

void option_table_print_help(void)
{
	puts("Usage: iprof [options] [--] command [arguments]\n"
	     "       mpirun -n N iprof [options] [--] command [arguments]\n"
	     "       iprof -r [DIR] [options]\n"
	     "       iprof --control PID start|stop\n\n"
	     "Runs a GPU program and prints a tally of its API calls, device time and memory traffic.");
	for (const struct option_entry *entry = option_table; entry < option_table + option_count;
	     entry++) {
		const char *value = entry->value ? entry->value : "";

		if (!entry->help)
			continue;
		if (entry->heading)
			printf("\n%s:\n", entry->heading);
		printf("  %3s %-23s %s\n",
		       entry->key < OPTION_PROFILE ? format_text("-%c,", entry->key) : "",
		       format_text("--%s%s%s", entry->name, value[0] && value[1] == '=' ? "" : " ",
				   value),
		       entry->help);
	}
	printf("\nBackends of this build: %s\n"
	       "Runs are kept under ${THAPI_HOME:-$HOME}/thapi-traces.\n",
	       backends_names(backends_built()));
}
