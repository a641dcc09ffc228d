#include "xprof/reports/diff/report.h"

#include <string.h>

#include "xprof/base/escape.h"
#include "xprof/render/csv.h"
#include "xprof/render/text.h"
#include "xprof/reports/report.h"

static void print_text(const struct diff *diff, const struct report_request *request)
{
	FILE *stream = request->output.stream;

	fprintf(stream, "Base: %s\nThis: %s\n\n", escape_controls(diff->base->name, ""),
		escape_controls(diff->run->name, ""));
	FOR_EACH (each, diff->tables) {
		struct table table = diff_selected(each, request->view);

		text_print_table(&table, request->view->max_name_size, stream);
	}
	FOR_EACH (each, diff->notes.all)
		fprintf(stream, "%s\n", escape_controls(note_line(each), ""));
}

static void print_csv(const struct diff *diff, FILE *stream)
{
	static const char *const names[] = { "section",	   "level", "name", "base_calls", "calls",
					     "base_total", "total", "unit", "change" };
	csv_field_list fields = { 0 };

	for (size_t i = 0; i < COUNT_OF(names); i++)
		ARRAY_APPEND(fields, (struct csv_field){ names[i], .absent = "" });
	/* The first table's rows differ in their units. */
	csv_print((table_list){ diff->tables.items + 1, diff->tables.count - 1 }, fields, stream);
}

struct comparison {
	const struct report_request *request;
	struct diff diff;
};

static void *begin(struct report_request *request)
{
	struct comparison *comparison = allocate(sizeof(*comparison));

	comparison->request = request;
	return comparison;
}

static const char *end(void *state)
{
	struct comparison *comparison = state;
	const struct report_request *request = comparison->request;
	enum report_format format = request->view->format;

	comparison->diff = diff_make(request->base, snapshot_of(request->job));
	/* The text has the notes too, and a terminal should show them once. */
	if (format != FORMAT_TEXT || !output_is_stderr_too(&request->output))
		FOR_EACH (each, comparison->diff.notes.all)
			say("%s", note_line(each));
	if (format == FORMAT_CSV)
		print_csv(&comparison->diff, request->output.stream);
	else if (format == FORMAT_TEXT)
		print_text(&comparison->diff, request);
	return NULL;
}

static void add_json(void *state, json_t *root)
{
	json_object_set_new(root, "diff", diff_to_json(&((struct comparison *)state)->diff));
}

const struct report_type diff_report = {
	.option = "diff", .begin = begin, .end = end, .add_json = add_json
};
