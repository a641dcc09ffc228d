#include <stdlib.h>
#include <string.h>

#include "xprof/launch/orders.h"
#include "xprof/launch/record.h"
#include "xprof/run_directory.h"

static int profile(const struct options *options)
{
	struct outputs outputs;
	struct recording recording = record(options, &outputs);
	struct run run = { .directory = recording.directory,
			   .description = recording.description,
			   .described = true,
			   .is_fresh = true,
			   .raw_stacks = recording.sampled_stacks };

	say("Trace location: %s", run.directory);

	bool reported = analyse(&run, run.description.backends, options, &outputs);

	if (run.description.exit_status)
		return run.description.exit_status;
	return reported && recording.saved ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int replay(const struct options *options)
{
	const char *directory = options->replay_directory;
	struct run run = run_open(directory ? directory : run_directory_newest());
	backend_list shown = run.description.backends;
	const char *needs_trace = options_needing_trace(options);

	if (needs_trace && run.described && run.description.transport == TRANSPORT_NONE)
		fail(EXIT_USAGE,
		     "%s needs a trace, and '%s' has only a tally; record one with -t, -l or --no-analysis",
		     needs_trace, run.directory);
	if (needs_trace && run.description.sent_to)
		fail(EXIT_USAGE, "%s needs a trace, and this run's events went to LTTng's '%s'",
		     needs_trace, run.description.sent_to);
	if (options->flamegraph && run.described && !run.description.call_stacks &&
	    !run.description.sample_hz)
		fail(EXIT_USAGE,
		     "--flamegraph needs stacks, and '%s' has none; record them with --call-stacks or --sample-cpu",
		     run.directory);
	if (options->backends)
		shown = backends_parse(options->backends, shown);

	if (options->scoping.work_option)
		run.replay_filter = memcpy(allocate(sizeof(struct scope)), &options->scoping.scope,
					   sizeof(struct scope));

	struct outputs outputs = outputs_open(options);

	if (!directory)
		say("Trace location: %s", run.directory);
	return analyse(&run, shown, options, &outputs) ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int argc, char **argv)
{
	struct options options = options_parse(argc, argv);

	if (options.control_pid) {
		orders_send(options.control_pid, options.control_starts);
		return EXIT_SUCCESS;
	}
	return options.replay ? replay(&options) : profile(&options);
}
