/* The page's findings, the use of the devices, and the critical path. */
#include <string.h>

#include "xprof/model/explain/explanation.h"
#include "xprof/reports/html/colours.h"
#include "xprof/reports/html/page.h"

json_t *page_part(const struct page *page, const char *title, const char *colour, uint64_t ns)
{
	return json_pack("{so ss so}", "title", page_name(page, title), "colour", colour, "time",
			 markup_number(ns));
}

static json_t *use_to_json(const struct page *page, const struct device_use *use)
{
	static const char *const colours[IDLE_CAUSES] = {
		[IDLE_HOST] = "host",	      [IDLE_COMPILE] = "compile",
		[IDLE_ALLOCATE] = "allocate", [IDLE_OTHER_CALLS] = "submit",
		[IDLE_MESSAGES] = "message",  [IDLE_QUEUED] = "wait",
		[IDLE_AFTER_LAST] = "other",  [IDLE_HASHING] = "faint",
		[IDLE_UNKNOWN] = "faint",
	};
	json_t *parts = json_pack("[o]", page_part(page, "busy", "kernel", use->busy));

	for (enum idle_cause cause = 0; cause < IDLE_CAUSES; cause++)
		json_array_append_new(parts,
				      page_part(page, idle_cause_titles[cause],
						colours[cause] ?: "other", use->idle[cause]));
	return parts;
}

static const char *colour_of_part(const struct path_part *part, const struct job_data *job)
{
	if (part->kind == PART_HOST)
		return "host";
	if (part->kind == PART_MESSAGE)
		return "message";
	if (part->kind == PART_COMMAND && strstr(part->name, QUEUED_SUFFIX))
		return "wait";
	return colour_of_name(part->name, part->kind == PART_COMMAND, job->reading.shown);
}

static json_t *path_to_json(const struct page *page, const struct explanation *explanation)
{
	const struct job_data *job = page->request->job;
	json_t *parts = json_array();

	for (size_t i = 0; i < explanation->parts.count && i < page_limit(page, 8); i++) {
		const struct path_part *part = &explanation->parts.items[i];
		const char *title = job->is_single
					    ? part->name
					    : format_text("rank %u: %s", part->rank, part->name);

		json_array_append_new(
			parts, page_part(page, title, colour_of_part(part, job), part->time));
	}
	return parts;
}

static json_t *finding_to_json(const struct page *page, const struct finding *finding)
{
	return json_pack(
		"{ss so so so so so}", "rule", finding->rule, "subject",
		page_name(page, finding->subject), "saving", markup_number(finding->saving),
		"place", page_name(page, place_text(finding->place)), "evidence",
		page_sentence(page, finding->evidence), "fix", page_sentence(page, finding->fix));
}

json_t *page_explanation(const struct page *page)
{
	const struct explanation *explanation = page->request->explanation;
	json_t *object =
		json_pack("{so so sb s[] s[]}", "use", use_to_json(page, &explanation->total),
			  "path", path_to_json(page, explanation), "isFromCounters",
			  explanation->is_from_counters, "findings", "remarks");

	json_set_number(object, "time", explanation->time);
	json_set_number(object, "pathTime", explanation->path_time);
	json_set_number(object, "devices", explanation->devices.count);
	for (size_t i = 0; i < explanation->findings.count && i < page_limit(page, 64); i++)
		json_array_append_new(json_object_get(object, "findings"),
				      finding_to_json(page, &explanation->findings.items[i]));
	for (size_t i = 0; i < explanation->remarks.count && i < page_limit(page, 64); i++)
		json_array_append_new(json_object_get(object, "remarks"),
				      page_sentence(page, explanation->remarks.items[i]));
	return object;
}
