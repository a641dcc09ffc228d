#include <stdlib.h>

#include "xprof/launch/record.h"
#include "xprof/read/run.h"
#include "xprof/run_directory.h"
#include "xprof/tally/report.h"

static int profile(const struct options *options)
{
	struct output output;
	struct recording recording = record(options, &output);
	struct run run = { .directory = recording.directory,
			   .description = recording.description,
			   .described = true };

	output_begin(&output);
	say("Trace location: %s", run.directory);
	run_read_records(&run);

	bool reported = report_tally(&run, run.description.backends, options, &output);

	if (run.description.exit_status)
		return run.description.exit_status;
	return reported && recording.saved && !run.damage.count ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int replay(const struct options *options)
{
	const char *directory = options->replay_directory;
	struct run run = run_open(directory ? directory : run_directory_newest());
	backend_list shown = run.description.backends;

	if (options->backends)
		shown = backends_parse(options->backends, shown);

	struct output output = output_open(options->analysis_output);

	output_begin(&output);
	if (!directory)
		say("Trace location: %s", run.directory);
	run_read_records(&run);
	return report_tally(&run, shown, options, &output) && !run.damage.count ? EXIT_SUCCESS
										: EXIT_FAILURE;
}

int main(int argc, char **argv)
{
	struct options options = options_parse(argc, argv);

	return options.replay ? replay(&options) : profile(&options);
}
