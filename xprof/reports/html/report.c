/* --html: one page with its style, its scripts and the run's data, which the scripts draw. */
#include "xprof/reports/flame/flame.h"
#include "xprof/reports/html/overview.h"
#include "xprof/reports/html/page.h"

/* With the style and the scripts, a page is under 5 MB. */
#define MAX_DATA_BYTES 4500000
#define LAST_DIVISOR 4096

/* page.css, and the page's scripts */
extern const char page_style[];
extern const char page_script[];

static void *begin(struct report_request *request)
{
	struct page *page = allocate(sizeof(*page));

	*page = (struct page){ .request = request, .overview = overview_create(request->job) };
	return page;
}

static struct span_consumer begin_rank(void *state, const struct trace *trace)
{
	const struct page *page = state;

	return overview_begin_rank(page->overview, trace);
}

static json_t *flames_of(const struct page *page)
{
	const struct job_data *job = page->request->job;
	const struct description *description = &job->whole->description;

	if (!description->call_stacks && !description->sample_hz)
		return NULL;

	const struct flame *top = flame_build(job->whole, job->reading.shown, FLAME_TO_DRAW);

	return top->total_ns ? flame_to_json(top, page_limit(page, FLAME_BOXES)) : NULL;
}

static const char *data_of(struct page *page)
{
	for (page->divisor = 1;; page->divisor *= 2) {
		page->name_size = 50 + 1000 / (long)page->divisor;

		json_t *root = json_pack(
			"{so so* so* so* so* so*}", "run", page_run(page), "explanation",
			page_explanation(page), "overview",
			overview_to_json(page->overview, page->divisor, page->name_size), "ranks",
			page_ranks(page), "flames", flames_of(page), "diff", page_diff(page));

		page_add_tables(page, root);

		const char *data = markup_json(root);

		if (strlen(data) <= MAX_DATA_BYTES || page->divisor == LAST_DIVISOR)
			return data;
	}
}

static const char *end(void *state)
{
	struct page *page = state;
	FILE *stream = page->request->output.stream;

	fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
	      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
	      "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
	      "<title>iprof</title>\n",
	      stream);
	fprintf(stream,
		"<style>\n%s%s</style>\n<body>\n<noscript>This page is drawn by its own script. Open it where scripts may run.</noscript>\n"
		"<script id=\"data\" type=\"application/json\">%s</script>\n<script>\n%s%s%s</script>\n",
		flame_style, page_style, data_of(page), markup_script, flame_script, page_script);
	return NULL;
}

const struct report_type html_report = {
	.option = "html",
	.needs_explanation = true,
	.needs_aligned_clocks = true,
	.file_title = "Page",
	.begin = begin,
	.begin_rank = begin_rank,
	.end = end,
};
