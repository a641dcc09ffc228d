#include "xprof/record/launch/tracing.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "generated/backend_list.h"
#include "utils/format/packets.h"
#include "xprof/base/files.h"
#include "xprof/base/modules.h"
#include "xprof/base/paths.h"
#include "xprof/record/launch/environment.h"
#include "xprof/record/lttng/module.h"
#include "xprof/store/run/run.h"
#include "xprof/store/trace/metadata.h"

static struct schema schema;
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

/* `backends` has a bit for each of this build's to include. Returns NULL, or what went wrong. */
static const char *schema_install(const char *run_directory, uint64_t backends)
{
	backend_list built = backends_built();
	const char *text = "";

	for (size_t i = 0; i <= BACKEND_COUNT; i++) {
		const char *path = path_installed(
			format_text(SCHEMAS_FROM_BINDIR "/%s_schema.json",
				    i ? backend_manifest(built.items[i - 1].name)->api : "tracer"));
		struct file_content file;

		if (i && !(backends >> (i - 1) & 1))
			continue;
		if (!file_read(path, &file))
			return format_text("%s: %s", path, strerror(errno));
		text = format_text("%s%c{\"first_id\": %zu, \"schema\": %.*s}", text, i ? ',' : '[',
				   i << BACKEND_EVENT_SHIFT, (int)file.size, file.bytes);
		free(file.bytes);
	}
	text = format_text("%s]\n", text);
	return file_replace(run_directory, RUN_SCHEMA_FILE, text, strlen(text)) ? NULL
										: strerror(errno);
}

/* Every report on a trace reads its whole schema, and most programs use one API. */
static void drop_unused_backends(const struct description *description, const char *directory)
{
	struct run run = { .directory = directory };

	run_read_control(&run);
	if (description->left_running || run.damage.count ||
	    run.started_backends == bits_of(description->backends) ||
	    schema_install(directory, run.started_backends))
		return;

	struct schema used = { .by_id = schema.by_id };

	FOR_EACH (type, schema.events) {
		unsigned part = (*type)->id >> BACKEND_EVENT_SHIFT;

		if (!part || run.started_backends >> (part - 1) & 1)
			ARRAY_APPEND(used.events, *type);
	}
	schema = used;
}

const char *tracing_prepare(struct description *description, struct control *control,
			    const struct record_settings *settings, const char *directory)
{
	const char *problem = schema_install(directory, bits_of(description->backends));
	struct timespec wall;

	if (problem || (problem = schema_read(&schema, directory)))
		return problem;
	/* Reading the schema took some milliseconds, which is enough for a first estimate. */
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

	struct lttng_request request = { format_text("%s/" RUN_TRACE_DIRECTORY, directory),
					 settings->lttng_url, settings->lttng_session,
					 control->start.ns, description->lttng_events };

	if (mkdir(request.trace_directory, 0700))
		return strerror(errno);
	if (description->transport == TRANSPORT_CTF)
		return metadata_write(&schema, description, directory);
	description->sent_to = request.url ? request.url : request.session;
	lttng = module_require("lttng", "iprof_lttng_module", "LTTng");
	return lttng->start(&request, &schema);
}

const char *tracing_finish(struct description *description, const char *directory)
{
	description->clock.ticks_per_second =
		tracing_ticks_per_second(description->clock.start, description->end);
	drop_unused_backends(description, directory);
	return lttng ? NULL : metadata_write(&schema, description, directory);
}

const char *tracing_stop(struct description *description)
{
	return lttng ? lttng->stop(&description->discarded_events) : NULL;
}
