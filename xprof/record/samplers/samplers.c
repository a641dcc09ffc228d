#include "xprof/record/samplers/samplers.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "xprof/base/files.h"
#include "xprof/store/stacks/module.h"

extern const struct sampler sensor_sampler;

static const struct sampler *cpu_sampler(const struct record_settings *settings)
{
	return settings->sample_hz ? module_require("stacks", "iprof_cpu_sampler", STACKS_LIBRARIES)
				   : NULL;
}

static const struct sampler *counter_sampler(const struct record_settings *settings)
{
	return settings->sensor_interval_ns ? &sensor_sampler : NULL;
}

/* Each returns its sampler, or NULL if the settings do not ask for it. */
static const struct sampler *(*const choosers[])(const struct record_settings *settings) = {
	counter_sampler,
	cpu_sampler,
};

static const struct sampler *active[COUNT_OF(choosers)];
static const char *switch_log_path; /* NULL if there are none */

bool samplers_prepare(const struct record_settings *settings)
{
	bool has_any = false;

	for (size_t i = 0; i < COUNT_OF(active); i++) {
		active[i] = choosers[i](settings);
		has_any |= active[i] != NULL;
		if (active[i] && active[i]->prepare)
			active[i]->prepare();
	}
	return has_any;
}

static struct switch_log *make_switch_log(const char *directory)
{
	const size_t size = sizeof(struct switch_log);

	switch_log_path = format_text("%s/" RUN_SWITCH_LOG_FILE, directory);
	return file_create(switch_log_path, allocate(size), size) ? file_map(switch_log_path, size)
								  : NULL;
}

void samplers_start(struct sampled_run run)
{
	if (run.control->logs_switches && !(run.switches = make_switch_log(run.directory)))
		say("nothing is sampled: cannot make '%s': %s", switch_log_path, strerror(errno));
	if (!run.switches)
		run.description->sensor_interval_ns = run.description->sample_hz = 0;
	for (size_t i = 0; i < COUNT_OF(active); i++)
		if (active[i] && (!run.switches || !active[i]->start(&run)))
			active[i] = NULL;
}

void samplers_follow(pid_t command)
{
	for (size_t i = 0; i < COUNT_OF(active); i++)
		if (active[i] && active[i]->follow)
			active[i]->follow(command);
}

uint64_t samplers_sample(void)
{
	uint64_t soonest = UINT64_MAX;

	for (size_t i = 0; i < COUNT_OF(active); i++) {
		uint64_t due = active[i] ? active[i]->sample() : UINT64_MAX;

		soonest = due < soonest ? due : soonest;
	}
	return soonest;
}

void samplers_stop(const struct rusage *usage)
{
	for (size_t i = 0; i < COUNT_OF(active); i++)
		if (active[i])
			active[i]->stop(usage);
	if (switch_log_path)
		unlink(switch_log_path);
}
