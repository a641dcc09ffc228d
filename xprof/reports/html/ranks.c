/* The page's ranks against each other. */
#include "xprof/model/explain/job/job_explanation.h"
#include "xprof/model/tables/rank_times.h"
#include "xprof/reports/html/page.h"

/* About one for each two pixels. */
#define MAX_RANKS_DRAWN 512

/* Of a large job, each stretch of ranks gives the one that communicated least: the others tend
 * to wait for that one. Each is its number and its parts. */
static json_t *times_of(const struct table *all)
{
	size_t stretch = (all->rows.count + MAX_RANKS_DRAWN - 1) / MAX_RANKS_DRAWN;
	json_t *times = json_array();

	for (size_t first = 0; first < all->rows.count; first += stretch) {
		const uint64_t *cells = all->rows.items[first].cells;

		for (size_t i = first; i < first + stretch && i < all->rows.count; i++)
			if (all->rows.items[i].cells[RANK_COMMUNICATING] <
			    cells[RANK_COMMUNICATING])
				cells = all->rows.items[i].cells;
		json_array_append_new(times, json_pack("[oooo]", markup_number(cells[RANK_NUMBER]),
						       markup_number(cells[RANK_COMMUNICATING]),
						       markup_number(cells[RANK_WAITING]),
						       markup_number(cells[RANK_ELSEWHERE])));
	}
	return times;
}

static json_t *messages_to_json(const struct page *page, const struct job_explanation *job)
{
	json_t *object = json_pack("{sf sf s[] s[]}", "balance", job->load_balance, "efficiency",
				   job->communication_efficiency, "delays", "pairs");

	for (size_t i = 0; i < job->holdups.count && i < page_limit(page, 8); i++) {
		const struct job_holdup *holdup = &job->holdups.items[i];
		const char *title = format_text("%s %s", rank_set_text(&holdup->ranks),
						job_holdup_text(holdup, -1));

		json_array_append_new(json_object_get(object, "delays"),
				      page_part(page, title, "message", holdup->time));
	}
	FOR_EACH (pair, job->pairs)
		json_array_append_new(json_object_get(object, "pairs"),
				      json_pack("[oooo]", markup_number(pair->source),
						markup_number(pair->destination),
						markup_number(pair->messages),
						markup_number(pair->bytes)));
	json_set_number(object, "waiting", job->times[TIME_WAITING]);
	json_set_number(object, "pairCount", job->pair_count);
	json_set_number(object, "count", job->messages);
	json_set_number(object, "bytes", job->bytes);
	return object;
}

json_t *page_ranks(const struct page *page)
{
	static const char *const colours[RANK_PARTS] = { "message", "wait", "host" };
	const struct job_data *job = page->request->job;

	if (job->is_single)
		return NULL;

	struct table all = merge_table_of(&job->merge, &rank_times_kind);

	if (!all.rows.count)
		return NULL;

	json_t *object = json_pack("{so s[]}", "times", times_of(&all), "parts");

	for (enum rank_part part = 0; part < RANK_PARTS; part++)
		json_array_append_new(json_object_get(object, "parts"),
				      json_pack("{so ss}", "title",
						page_name(page, rank_part_title(&all, part)),
						"colour", colours[part]));
	if (page->request->explanation->job)
		json_object_set_new(object, "messages",
				    messages_to_json(page, page->request->explanation->job));
	return object;
}
