#include "xprof/store/trace/trace.h"

#include "xprof/record/lttng/module.h"
#include "xprof/store/trace/packets.h"

struct filter {
	const struct trace *trace;
	event_visitor *visit;
	void *context;
};

const char *trace_open(struct trace *trace, struct run *run, backend_list shown)
{
	*trace = (struct trace){ .run = run, .shown = shown, .clock = run_clock_of(&run->description) };
	if (!run->described)
		return run->damage.items[0];
	if (run->description.transport == TRANSPORT_NONE)
		return "the run has only a tally";

	const char *problem = schema_read(&trace->schema, run->directory);

	return problem ? format_text("cannot read '%s/" RUN_SCHEMA_FILE "': %s", run->directory,
				     problem)
		       : NULL;
}

static bool visit_if_shown(const struct event *event, void *context)
{
	const struct filter *filter = context;
	const struct event_type *type = event->type;
	const char *backend =
		class_names_backend(type->class) ? event_text(event, FIELD_BACKEND) : type->backend;

	return (backend[0] && !backends_shown(filter->trace->shown, backend)) ||
	       filter->visit(event, filter->context);
}

const char *trace_read(const struct trace *trace, event_visitor *visit, void *context)
{
	struct filter filter = { trace, visit, context };

	if (trace->shown.count < trace->run->description.backends.count) {
		visit = visit_if_shown;
		context = &filter;
	}
	if (trace->run->description.transport == TRANSPORT_LTTNG)
		lttng_module()->read(trace, visit, context);
	else
		packets_read(trace->run, &trace->schema, visit, context);
	return NULL;
}
