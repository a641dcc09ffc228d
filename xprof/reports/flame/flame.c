#include "xprof/reports/flame/flame.h"
#include "xprof/base/paths.h"
#include "xprof/reports/report.h"

static const char *check(const char *file, UNUSED const struct view *view)
{
	if (path_has_ending(file, ".svg") || path_has_ending(file, ".folded"))
		return NULL;
	return format_text("--flamegraph needs a file that ends in .svg or .folded, not '%s'",
			   file);
}

static const char *end(void *state)
{
	const struct report_request *request = state;
	const struct run *whole = request->job->whole;
	bool is_picture = path_has_ending(request->value, ".svg");
	const struct flame *top = flame_build(whole, request->job->reading.shown,
					      is_picture ? FLAME_TO_DRAW : FLAME_EXACT);
	const char *title = "iprof";

	FOR_EACH (word, whole->description.command)
		title = format_text("%s %s", title, *word);
	if (is_picture)
		flame_write_svg(top, title, request->output.stream);
	else
		flame_write_folded(top, request->output.stream);
	return top->total_ns
		       ? NULL
		       : "the flame graph is empty, since the run has no device time and no sample of the CPU";
}

const struct report_type flame_report = {
	.option = "flamegraph",
	.needs_stacks = true,
	.file_title = "Flame graph",
	.check = check,
	.end = end,
};
