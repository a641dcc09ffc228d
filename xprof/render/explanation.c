/* An explanation as JSON. */
#include "xprof/render/explanation.h"

static void set_use(json_t *object, const struct device_use *use)
{
	json_set_number(object, "busy", use->busy);

	json_t *idle = json_member(object, "idle", json_object);

	for (size_t cause = 0; cause < IDLE_CAUSES; cause++)
		if (cause <= IDLE_AFTER_LAST || use->idle[cause])
			json_set_number(idle, idle_cause_names[cause], use->idle[cause]);
}

static void set_place(json_t *object, struct place place)
{
	json_set_text(object, "where", place.line ?: place.range ?: "");
	if (place.range)
		json_set_text(object, "range", place.range);
}

static void add_devices(json_t *object, const struct explanation *explanation)
{
	json_t *devices = json_member(object, "devices", json_array);
	json_t *gaps = json_member(object, "gaps", json_array);

	FOR_EACH (device, explanation->devices) {
		json_t *entry = json_new_entry(devices);

		json_set_text(entry, "name", device->name);
		json_set_number(entry, "rank", device->rank);
		json_set_number(entry, "process", device->pid);
		set_use(entry, device);
	}
	FOR_EACH (gap, explanation->gaps) {
		json_t *entry = json_new_entry(gaps);

		json_set_text(entry, "device", gap->device);
		json_set_number(entry, "rank", gap->rank);
		json_set_number(entry, "start", gap->start);
		json_set_number(entry, "time", gap->time);
		json_set_text(entry, "cause", idle_cause_names[gap->cause]);
		json_set_text(entry, "name", gap->name);
		json_set_number(entry, "filled", gap->filled);
		set_place(entry, gap->place);
	}
}

static void add_path(json_t *path, const struct explanation *explanation)
{
	json_set_number(path, "time", explanation->path_time);

	json_t *parts = json_member(path, "parts", json_array);
	json_t *hidden = json_member(path, "hidden", json_array);

	FOR_EACH (part, explanation->parts)
		for (int is_hidden = 0; is_hidden <= 1; is_hidden++) {
			uint64_t time = is_hidden ? part->hidden : part->time;

			if (!time)
				continue;

			json_t *entry = json_new_entry(is_hidden ? hidden : parts);

			json_set_text(entry, "kind", part_kind_names[part->kind]);
			json_set_text(entry, "name", part->name);
			json_set_number(entry, "rank", part->rank);
			json_set_number(entry, "time", time);
		}
}

static void add_findings(json_t *list, const struct explanation *explanation)
{
	FOR_EACH (finding, explanation->findings) {
		json_t *entry = json_new_entry(list);

		json_set_text(entry, "rule", finding->rule);
		json_set_text(entry, "subject", finding->subject);
		json_set_number(entry, "saving", finding->saving);
		set_place(entry, finding->place);
		json_set_text(entry, "text", join_text(finding->evidence, " ", finding->fix));
	}
}

json_t *explanation_to_json(const struct explanation *explanation)
{
	json_t *object = json_object();

	json_set_text(object, "source", explanation->is_from_counters ? "counters" : "trace");
	set_use(object, &explanation->total);
	add_devices(object, explanation);
	add_findings(json_member(object, "findings", json_array), explanation);
	json_member(object, "waits", json_array);
	if (explanation->job)
		job_explanation_add_json(object, explanation->job);
	if (!explanation->is_from_counters)
		add_path(json_member(object, "critical_path", json_object), explanation);

	json_t *remarks = json_member(object, "remarks", json_array);

	FOR_EACH (remark, explanation->remarks)
		json_append_text(remarks, *remark);
	return object;
}
