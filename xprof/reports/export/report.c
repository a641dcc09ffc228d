/* The entry of --export. Its work is done in a module, since SQLite may be absent. */
#include "xprof/reports/report.h"
#include "xprof/base/modules.h"

static const struct report_type *module(void)
{
	static const struct report_type *loaded;

	return loaded
		       ?: (loaded = module_require("sqlite", "export_module",
						   "SQLite, which --export needs"));
}

static const char *check(UNUSED const char *file, UNUSED const struct view *view)
{
	module();
	return NULL;
}

static void *begin(struct report_request *request)
{
	return module()->begin(request);
}

static struct span_consumer begin_rank(void *state, const struct trace *trace)
{
	return module()->begin_rank(state, trace);
}

static void end_rank(void *state)
{
	module()->end_rank(state);
}

static void add_run(void *state, const struct run *run)
{
	module()->add_run(state, run);
}

static const char *end(void *state)
{
	return module()->end(state);
}

const struct report_type export_report = {
	.option = "export",
	.wants_trace = true,
	.needs_aligned_clocks = true,
	.file_title = "Database",
	.needs_regular_file = true,
	.check = check,
	.begin = begin,
	.begin_rank = begin_rank,
	.end_rank = end_rank,
	.add_run = add_run,
	.end = end,
};
