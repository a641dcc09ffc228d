#include "xprof/record/launch/record.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "config.h"
#include "utils/format/boot.h"
#include "utils/format/control.h"
#include "utils/format/pid_namespace.h"
#include "xprof/base/files.h"
#include "xprof/base/interrupts.h"
#include "xprof/record/launch/command.h"
#include "xprof/record/launch/environment.h"
#include "xprof/record/launch/run_directory.h"
#include "xprof/record/launch/spare_files.h"
#include "xprof/record/launch/subscribers.h"
#include "xprof/record/launch/tracing.h"
#include "xprof/record/samplers/samplers.h"
#include "xprof/record/scratch/scratch.h"
#include "xprof/record/survivors.h"
#include "xprof/store/stacks/module.h"

#define CLOCK_SOURCE_FILE "/sys/devices/system/clocksource/clocksource0/current_clocksource"

/* Long enough to know a tick's length to some parts in 100,000. */
#define CALIBRATION_NS 2000000
#define SHORT_RUN_NS 5000000000

/* The kernel uses the cycle counter only where it is steady, and equal on all processors. */
static bool kernel_counts_cycles(void)
{
	const char *source = file_read_text(CLOCK_SOURCE_FILE, NULL);

	return source && !strcmp(source, CLOCK_CYCLES_SOURCE "\n");
}

static struct description describe(const struct record_settings *settings, backend_list backends,
				   const struct record_request *request)
{
	struct description description = {
		.format = FORMAT_VERSION,
		.version = PACKAGE_VERSION,
		.hostname = host_name(),
		.is_rank = request->is_rank,
		.rank = request->rank,
		.started = run_timestamp(),
		.backends = backends,
		.device_timing = settings->device_timing,
		.start_paused = settings->start_paused,
		.has_delay = settings->delay_ns,
		.has_statistics = true,
		.scope = settings->scope_text,
		.lttng_events = settings->lttng_events,
		.call_stacks = settings->call_stacks,
		.sample_hz = settings->sample_hz,
		.sensor_interval_ns = settings->sensor_interval_ns,
		.counts_cycles = kernel_counts_cycles(),
		.mode = settings->mode,
		.transport = settings->transport,
		.ring_bytes = settings->ring_bytes,
	};

	for (char **word = settings->command; *word; word++)
		ARRAY_APPEND(description.command, *word);
	return description;
}

static struct control control_for(const struct description *description,
				  const struct launch *launch)
{
	const struct record_settings *settings = launch->settings;
	bool has_subscribers = launch->has_subscribers;
	struct control control = {
		.magic = CONTROL_MAGIC,
		.version = FORMAT_VERSION,
		.clock_kind = description->counts_cycles ? CLOCK_KIND_CYCLES : CLOCK_KIND_MONOTONIC,
		.device_timing = description->device_timing,
		.mode = description->mode,
		.start_paused = description->start_paused,
		.backend_settings = settings->backend_settings,
		.ignores_toggle = settings->ignore_toggle,
		.has_subscribers = has_subscribers,
		.call_stacks = description->call_stacks,
		.hashes_transfers = settings->hashes_transfers,
		.ring_kib = (uint32_t)(description->ring_bytes >> 10),
		.boot = boot_identity(),
		.pid_namespace = pid_namespace_at("/proc/self/ns/pid"),
		.proc_mount = pid_in_proc_mount() == (uint32_t)getpid() ? proc_mount_identity() : 0,
		.logs_switches = launch->has_samplers,
		.remote_state = settings->delay_ns ? REMOTE_WINDOW_CLOSED : 0,
		.scope = settings->scope,
	};

	snprintf(control.backends, sizeof(control.backends), ",%s,",
		 backends_names(description->backends));
	control.start = clock_pair_now(control.clock_kind);
	if (has_subscribers || description->transport != TRANSPORT_NONE) {
		nanosleep(&(struct timespec){ 0, CALIBRATION_NS }, NULL);
		control.ticks_per_second =
			tracing_ticks_per_second(control.start, clock_pair_now(control.clock_kind));
	}
	return control;
}

/* Where the processes write. */
static const char *working_directory(const struct recording *run)
{
	return run->description.scratch ? run->description.scratch : run->directory;
}

static void save_start(struct recording *run, struct control *control,
		       const struct record_settings *settings)
{
	const char *problem = NULL;

	mkdir(format_text("%s/" RUN_COUNTERS_DIRECTORY, working_directory(run)), 0700);
	if (run->description.transport != TRANSPORT_NONE)
		problem = tracing_prepare(&run->description, control, settings,
					  working_directory(run));
	if (!problem)
		problem = description_write(&run->description, working_directory(run));

	if (!problem && !file_create(format_text("%s/" RUN_CONTROL_FILE, working_directory(run)),
				     control, sizeof(*control)))
		problem = strerror(errno);
	if (problem)
		fail(EXIT_USAGE, "cannot prepare the run in '%s': %s", working_directory(run),
		     problem);
}

/* Only one rank of a job reports, and perhaps from before this, so a rank says it at once. */
static void note_loss(struct recording *run, const char *loss)
{
	if (!loss)
		return;
	ARRAY_APPEND(run->description.losses, loss);
	run->saved = false;
	if (run->description.is_rank)
		say("%s", loss);
}

static const char *cannot_finish(const struct recording *run, const char *problem)
{
	return problem ? format_text("cannot finish the run in '%s': %s", working_directory(run),
				     problem)
		       : NULL;
}

static void save_end(struct recording *run, const struct outcome *outcome)
{
	struct description *description = &run->description;
	int status = outcome->wait_status;

	description->ended = true;
	description->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
	description->exit_status =
		description->signal ? EXIT_SIGNAL_BASE + description->signal : WEXITSTATUS(status);
	interrupts_catch(description->exit_status);
	/* Looking at every process would take longer than a short run does,
	 * in which ids hardly wrap. */
	description->left_running = survivors_count(
		description->wall_ns < SHORT_RUN_NS ? outcome->pid : 0, working_directory(run));

	run->saved = true;
	note_loss(run, tracing_stop(description));

	const char *problem = description->transport != TRANSPORT_NONE
				      ? tracing_finish(description, working_directory(run))
				      : NULL;

	/* Nothing is lost by that, but other tools get a rougher clock. */
	if (problem) {
		say("%s", cannot_finish(run, problem));
		run->saved = false;
	}
	note_loss(run, cannot_finish(run, description_write(description, working_directory(run))));
}

static _Noreturn void fail_to_start(const char *path, int error)
{
	/* The file itself was found a moment ago. */
	if (error == ENOENT)
		fail(EXIT_NOT_FOUND, "cannot run '%s': its interpreter does not exist", path);
	fail(EXIT_NOT_EXECUTABLE, "cannot run '%s': %s", path, strerror(error));
}

static const char *unstarted_run;
static const char *unstarted_scratch;
/* Helpers inherit the handler below, and a vendor's library may call exit() in one. */
static pid_t recording_process;

static void remove_unstarted_run(void)
{
	if (!unstarted_run || getpid() != recording_process)
		return;
	tracing_stop(&(struct description){ 0 });
	if (unstarted_scratch)
		run_directory_remove(unstarted_scratch, true);
	run_directory_remove(unstarted_run, false);
}

struct launch record_prepare(const struct record_settings *settings, backend_list backends)
{
	struct launch launch = { .settings = settings,
				 .path = command_find(settings->command[0]),
				 .backends = backends };
	const char *problem;

	launch.libraries = environment_find_libraries(backends);
	if (settings->call_stacks && !stacks_module(&problem))
		fail(EXIT_USAGE, "%s", problem);
	if (settings->hashes_transfers)
		environment_require_hasher();
	launch.has_samplers = samplers_prepare(settings);
	supervise_prepare_signals();
	launch.has_subscribers = subscribers_prepare(settings);
	environment_inject(backends);
	if (settings->lttng_events)
		setenv(ANNOUNCE_VARIABLE, "1", 1);
	if (settings->transport == TRANSPORT_LTTNG && !settings->lttng_session)
		scratch_keep_lttng_local();
	return launch;
}

struct recording record_begin(struct launch *launch, const struct record_request *request)
{
	const struct record_settings *settings = launch->settings;
	struct recording run = { .directory = request->directory,
				 .description = describe(settings, launch->backends, request) };

	unstarted_run = run.directory;
	recording_process = getpid();
	atexit(remove_unstarted_run);
	unstarted_scratch = run.description.scratch =
		scratch_create(run.directory, settings->scratch);
	launch->run_directory = working_directory(&run);

	struct control control = control_for(&run.description, launch);

	save_start(&run, &control, settings);
	launch->mover = (struct mover){ .run = { .scratch = run.description.scratch,
						 .run_directory = run.directory,
						 .is_ring = settings->ring_bytes },
					.job_size = request->job_size };
	return run;
}

void record_run(struct recording *run, struct launch *launch)
{
	const struct record_settings *settings = launch->settings;

	launch->window = window_make(working_directory(run));
	launch->mover.control = launch->window.control;
	samplers_start((struct sampled_run){ .directory = working_directory(run),
					     .settings = settings,
					     .control = launch->window.control,
					     .node_lock = launch->node_lock,
					     .description = &run->description,
					     .stacks = &run->sampled_stacks });
	window_schedule(&launch->window, settings->delay_ns, settings->duration_ns);
	/* Scratch may be memory, and must hold little more than what is being written. */
	if (settings->transport == TRANSPORT_CTF && !settings->ring_bytes &&
	    !run->description.scratch)
		spare_files_prepare(run->directory, launch->window.control);

	uint64_t start_ns = clock_monotonic_ns();
	struct outcome outcome = supervise(launch);

	if (outcome.start_error) {
		mover_cancel(&launch->mover);
		fail_to_start(launch->path, outcome.start_error);
	}
	unstarted_run = NULL;
	run->description.end = clock_pair_now(
		run->description.counts_cycles ? CLOCK_KIND_CYCLES : CLOCK_KIND_MONOTONIC);
	run->description.wall_ns = run->description.end.ns - start_ns;
	samplers_stop(&outcome.usage);
	spare_files_stop();
	save_end(run, &outcome);

	struct mover_result moved = mover_finish(&launch->mover);

	note_loss(run, moved.loss);
	run->readable_directory = moved.directory;
}

struct run recording_run(const struct recording *recording)
{
	return (struct run){ .directory = recording->readable_directory,
			     .description = recording->description,
			     .described = true,
			     .is_fresh = true,
			     .raw_stacks = recording->sampled_stacks };
}
