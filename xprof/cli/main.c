#include <stdlib.h>
#include <string.h>

#include "xprof/base/interrupts.h"
#include "xprof/cli/job_analysis.h"
#include "xprof/record/launch/record.h"
#include "xprof/record/launch/run_directory.h"
#include "xprof/record/ranks/rank.h"

static int profile(const struct options *options)
{
	struct membership me = launcher_identify();

	rank_become_application_if_untraced(&me, options);
	if (me.id)
		return rank_profile(&me, options);
	launcher_warn_about(options->command[0]);

	struct outputs outputs;
	struct launch launch = record_prepare(options);
	struct recording recording = record(
		&launch, options,
		&(struct record_request){ .directory = run_directory_create(options->trace_output),
					  .outputs = &outputs });
	struct run run = recording_run(&recording);

	say("Trace location: %s", recording.directory);
	interrupts_begin_report(recording.directory);

	bool reported = analyse(&run, run.description.backends, options, &outputs);

	interrupts_repeat_sigint(run.description.signal);
	if (run.description.exit_status)
		return run.description.exit_status;
	return reported && recording.saved ? EXIT_SUCCESS : EXIT_FAILURE;
}

static void check_run_has_what_is_asked(const struct run *run, const struct options *options)
{
	const char *needs_trace = options_needing_trace(options);

	if (needs_trace && run->described && run->description.transport == TRANSPORT_NONE)
		fail(EXIT_USAGE,
		     "%s needs a trace, and '%s' has only a tally; record one with -t, -l or --no-analysis",
		     needs_trace, run->directory);
	if (needs_trace && run->description.sent_to)
		fail(EXIT_USAGE, "%s needs a trace, and this run's events went to LTTng's '%s'",
		     needs_trace, run->description.sent_to);
	if (options->flamegraph && run->described && !run->description.call_stacks &&
	    !run->description.sample_hz)
		fail(EXIT_USAGE,
		     "--flamegraph needs stacks, and '%s' has none; record them with --call-stacks or --sample-cpu",
		     run->directory);
}

static int replay(const struct options *options)
{
	const char *directory =
		options->replay_directory ? options->replay_directory : run_directory_newest();
	bool is_job = job_is_in(directory);
	struct job_run job =
		is_job ? job_run_open(directory) : (struct job_run){ .whole = run_open(directory) };
	struct run *run = &job.whole;
	backend_list shown = run->description.backends;

	check_run_has_what_is_asked(run, options);
	if (options->backends)
		shown = backends_parse(options->backends, shown);
	if (options->scoping.work_option)
		run->replay_filter = memcpy(allocate(sizeof(struct scope)), &options->scoping.scope,
					    sizeof(struct scope));

	struct outputs outputs = outputs_open(options);

	if (!options->replay_directory)
		say("Trace location: %s", run->directory);

	bool written = is_job ? job_analyse(&job, shown, options, &outputs)
			      : analyse(run, shown, options, &outputs);

	return written && !run->damage.count ? EXIT_SUCCESS : EXIT_FAILURE;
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
