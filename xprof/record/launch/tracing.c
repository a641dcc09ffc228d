#include "xprof/record/launch/tracing.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "generated/backend_list.h"
#include "utils/format/packets.h"
#include "xprof/base/modules.h"
#include "xprof/record/launch/metadata.h"
#include "xprof/record/lttng/module.h"
#include "xprof/store/run/run.h"

static const struct lttng_module *lttng;

uint64_t tracing_ticks_per_second(struct clock_pair first, struct clock_pair last)
{
	return (uint64_t)(1e9 / clock_ns_per_tick(first, last) + 0.5);
}

static uint64_t bits_of(backend_list chosen)
{
	backend_list built = backends_built();
	uint64_t bits = 0;

	FOR_EACH (backend, chosen)
		bits |= 1ull << (backends_find(built, backend->name) - built.items);
	return bits & ((1ull << BACKEND_COUNT) - 1);
}

/* Every report on a trace reads its whole schema, and most programs use one API.
 * Returns the backends that are left in it. */
static uint64_t drop_unused_backends(const struct description *description, const char *directory)
{
	struct run run = { .directory = directory };
	uint64_t all = bits_of(description->backends);

	run_read_control(&run);
	if (description->left_running || run.damage.count || run.started_backends == all ||
	    metadata_write_schema(run.started_backends, directory))
		return all;
	return run.started_backends;
}

const char *tracing_prepare(struct description *description, struct control *control,
			    const struct record_settings *settings, const char *directory)
{
	uint64_t backends = bits_of(description->backends);
	const char *problem = metadata_write_schema(backends, directory);
	struct timespec wall;

	if (problem)
		return problem;
	clock_gettime(CLOCK_REALTIME, &wall);

	struct clock_pair now = clock_pair_now(control->clock_kind);

	description->clock = (struct trace_clock){
		.start = control->start,
		.wall_ns = (uint64_t)wall.tv_sec * 1000000000 + (uint64_t)wall.tv_nsec -
			   (now.ns - control->start.ns),
		.ticks_per_second = tracing_ticks_per_second(control->start, now),
	};
	control->ticks_per_second = description->clock.ticks_per_second;
	control->transport = description->transport;

	struct lttng_request request = {
		.trace_directory = format_text("%s/" RUN_TRACE_DIRECTORY, directory),
		.url = settings->lttng_url,
		.session = settings->lttng_session,
		.run = control->start.ns,
		.events = description->lttng_events,
	};
	provider_list providers = { 0 };

	if (mkdir(request.trace_directory, 0700))
		return strerror(errno);
	if (description->transport == TRANSPORT_CTF)
		return metadata_write(backends, description, directory);
	if ((problem = metadata_list_providers(backends, &providers)))
		return problem;
	ARRAY_APPEND(providers, NULL);
	request.providers = providers.items;
	description->sent_to = request.url ? request.url : request.session;
	lttng = module_require("lttng", "iprof_lttng_module", "LTTng");
	return lttng->start(&request);
}

const char *tracing_finish(struct description *description, const char *directory)
{
	description->clock.ticks_per_second =
		tracing_ticks_per_second(description->clock.start, description->end);

	uint64_t backends = drop_unused_backends(description, directory);

	return lttng ? NULL : metadata_write(backends, description, directory);
}

const char *tracing_stop(struct description *description)
{
	return lttng ? lttng->stop(&description->discarded_events) : NULL;
}
