#include "xprof/record/samplers/samplers.h"

#include "xprof/store/stacks/module.h"

static const struct sampler *cpu_sampler(const struct record_settings *settings)
{
	return settings->sample_hz ? module_require("stacks", "iprof_cpu_sampler", STACKS_LIBRARIES)
				   : NULL;
}

/* Each returns its sampler, or NULL if the settings do not ask for it. */
static const struct sampler *(*const choosers[])(const struct record_settings *settings) = {
	cpu_sampler,
};

static const struct sampler *active[COUNT_OF(choosers)];

void samplers_prepare(const struct record_settings *settings)
{
	for (size_t i = 0; i < COUNT_OF(active); i++)
		active[i] = choosers[i](settings);
}

void samplers_start(const struct sampled_run *run)
{
	for (size_t i = 0; i < COUNT_OF(active); i++)
		if (active[i] && !active[i]->start(run))
			active[i] = NULL;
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

void samplers_stop(void)
{
	for (size_t i = 0; i < COUNT_OF(active); i++)
		if (active[i])
			active[i]->stop();
}
