/* The parts of the page's data. Each is JSON for the script, or NULL if the run has no such part.
 */
#pragma once

#include "xprof/render/markup.h"
#include "xprof/reports/report.h"

struct page {
	const struct report_request *request;
	struct overview *overview;
	/* 1 at first, and doubled until the page is small enough: see page_limit(). */
	size_t divisor;
	long name_size;
};

/* How many of something the page may have now, of which it has `most` at best. */
static inline size_t page_limit(const struct page *page, size_t most)
{
	return most / page->divisor + 8;
}

static inline json_t *page_name(const struct page *page, const char *name)
{
	return markup_string(name ? name : "", page->name_size);
}

static inline json_t *page_sentence(const struct page *page, const char *sentence)
{
	return markup_string(sentence ? sentence : "", 4 * page->name_size);
}

/* summary.c */
json_t *page_run(const struct page *page);
json_t *page_notes(const struct page *page, const struct notes *notes);

/* explanation.c */
/* A stretch of time in a chart. */
json_t *page_part(const struct page *page, const char *title, const char *colour, uint64_t ns);
json_t *page_explanation(const struct page *page);

/* tables.c */
void page_add_tables(const struct page *page, json_t *root);
json_t *page_diff(const struct page *page);

/* ranks.c */
json_t *page_ranks(const struct page *page);
