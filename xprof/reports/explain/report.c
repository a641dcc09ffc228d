/* --explain. The pipeline has the explanation made, and this shows it. */
#include "xprof/render/explanation.h"
#include "xprof/reports/explain/text.h"

static const char *check(UNUSED const char *value, const struct view *view)
{
	return view->format == FORMAT_CSV ? "--explain has no CSV form; use it with text or --json"
					  : NULL;
}

static const char *end(void *state)
{
	const struct report_request *request = state;

	if (request->view->format == FORMAT_TEXT)
		explanation_print(request);
	return NULL;
}

static void add_json(void *state, json_t *root)
{
	const struct report_request *request = state;

	json_object_set_new(root, "explanation", explanation_to_json(request->explanation));
}

const struct report_type explain_report = {
	.option = "explain",
	.wants_trace = true,
	.needs_explanation = true,
	.check = check,
	.end = end,
	.add_json = add_json,
};
