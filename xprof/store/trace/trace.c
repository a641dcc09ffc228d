#include "xprof/store/trace/trace.h"

#include "xprof/base/modules.h"
#include "xprof/store/trace/packets.h"

const char *trace_open(struct trace *trace, struct run *run, backend_list shown)
{
	*trace = (struct trace){ .run = run,
				 .shown = shown,
				 .clock = run_clock_of(&run->description) };
	if (!run->described)
		return run->damage.items[0];
	if (run->description.transport == TRANSPORT_NONE)
		return "the run has only a tally";

	const char *problem = schema_read(&trace->schema, run->directory);

	if (problem)
		return format_text("cannot read '%s/" RUN_SCHEMA_FILE "': %s", run->directory,
				   problem);
	if (run->description.transport == TRANSPORT_LTTNG)
		trace->lttng = module_require("lttng", "iprof_lttng_reader", "LTTng");
	return NULL;
}

const char *trace_read(const struct trace *trace, event_visitor *visit, void *context)
{
	if (trace->lttng)
		return trace->lttng->read(trace, visit, context);
	packets_read(trace->run, &trace->schema, visit, context);
	return NULL;
}
