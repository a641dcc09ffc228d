#include "xprof/store/run/description.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "xprof/base/escape.h"
#include "xprof/base/files.h"
#include "xprof/base/json_files.h"

const char *const mode_names[] = { "default", "minimal", "full" };
const char *const transport_names[] = { "none", "ctf", "lttng" };

int description_choice(const char *const names[3], const char *name)
{
	for (int i = 0; name && i < 3; i++)
		if (!strcasecmp(names[i], name))
			return i;
	return -1;
}

const char *host_name(void)
{
	static char name[HOST_NAME_MAX + 1];

	if (!name[0])
		gethostname(name, HOST_NAME_MAX);
	return name;
}

/* A member of the description, and its key in an object of run.json. */
struct member {
	const char *key; /* NULL ends a list */
	enum { REQUIRED, OPTIONAL, OMITTED_IF_ZERO } presence;
	enum { AS_TEXT, AS_FLAG, AS_WORD, AS_INT } type;
	size_t offset;
};

#define TYPE_OF(value) \
	_Generic(value, const char *: AS_TEXT, bool: AS_FLAG, uint64_t: AS_WORD, default: AS_INT)
#define MEMBER(key, name, presence)                                     \
	{                                                               \
		key, presence, TYPE_OF((struct description){ 0 }.name), \
			offsetof(struct description, name)              \
	}

static const struct member run_members[] = {
	MEMBER("format", format, OPTIONAL),
	MEMBER("version", version, REQUIRED),
	MEMBER("hostname", hostname, REQUIRED),
	MEMBER("started", started, REQUIRED),
	MEMBER("device_timing", device_timing, REQUIRED),
	MEMBER("counts_cycles", counts_cycles, REQUIRED),
	MEMBER("start_paused", start_paused, OPTIONAL),
	MEMBER("has_delay", has_delay, OPTIONAL),
	MEMBER("statistics", has_statistics, OPTIONAL),
	MEMBER("call_stacks", call_stacks, OPTIONAL),
	MEMBER("ring_bytes", ring_bytes, OMITTED_IF_ZERO),
	MEMBER("sample_interval_ns", sensor_interval_ns, OMITTED_IF_ZERO),
	MEMBER("scratch", scratch, OMITTED_IF_ZERO),
	MEMBER("scope", scope, OMITTED_IF_ZERO),
	{ 0 },
};

static const struct member samples_members[] = {
	MEMBER("hz", sample_hz, OPTIONAL),
	MEMBER("taken", samples.taken, OPTIONAL),
	MEMBER("lost", samples.lost, OPTIONAL),
	MEMBER("throttled", samples.was_throttled, OPTIONAL),
	MEMBER("missed_switches", samples.missed_switches, OPTIONAL),
	{ 0 },
};

static const struct member trace_members[] = {
	MEMBER("lttng_events", lttng_events, OMITTED_IF_ZERO),
	MEMBER("sent_to", sent_to, OMITTED_IF_ZERO),
	MEMBER("discarded_events", discarded_events, OPTIONAL),
	MEMBER("ticks", clock.start.ticks, REQUIRED),
	MEMBER("ns", clock.start.ns, REQUIRED),
	MEMBER("time_of_day_ns", clock.wall_ns, REQUIRED),
	MEMBER("ticks_per_second", clock.ticks_per_second, REQUIRED),
	{ 0 },
};

static const struct member end_members[] = {
	MEMBER("ticks", end.ticks, REQUIRED),
	MEMBER("ns", end.ns, REQUIRED),
	MEMBER("wall_ns", wall_ns, REQUIRED),
	MEMBER("exit_status", exit_status, REQUIRED),
	MEMBER("signal", signal, REQUIRED),
	MEMBER("left_running", left_running, REQUIRED),
	{ 0 },
};

static json_t *with_members(json_t *object, const struct description *run,
			    const struct member *member)
{
	for (; member->key; member++) {
		const void *place = (const char *)run + member->offset;

		if (member->type == AS_FLAG)
			json_object_set_new(object, member->key,
					    json_boolean(*(const bool *)place));
		else if (member->type == AS_INT)
			json_object_set_new(object, member->key, json_integer(*(const int *)place));
		else if (member->type == AS_TEXT && *(const char *const *)place)
			json_set_text(object, member->key, *(const char *const *)place);
		else if (member->type == AS_WORD &&
			 (*(const uint64_t *)place || member->presence != OMITTED_IF_ZERO))
			json_set_number(object, member->key, *(const uint64_t *)place);
	}
	return object;
}

static json_t *to_json(const struct description *run)
{
	json_t *root = with_members(json_object(), run, run_members);
	json_t *command = json_member(root, "command", json_array);
	json_t *backends = json_member(root, "backends", json_array);

	json_set_number(root, "format", FORMAT_VERSION);
	json_set_text(root, "mode", mode_names[run->mode]);
	FOR_EACH (word, run->command)
		json_append_text(command, *word);
	FOR_EACH (backend, run->backends)
		json_array_append_new(backends,
				      json_pack("{ss ss si}", "name", backend->name, "title",
						backend->title, "level", backend->level));
	if (run->is_rank)
		json_set_number(root, "rank", run->rank);
	if (run->sample_hz)
		with_members(json_member(root, "samples", json_object), run, samples_members);
	if (run->transport != TRANSPORT_NONE)
		json_set_text(
			with_members(json_member(root, "trace", json_object), run, trace_members),
			"transport", transport_names[run->transport]);
	if (run->ended)
		with_members(json_member(root, "end", json_object), run, end_members);
	FOR_EACH (loss, run->losses)
		json_append_text(json_member(root, "losses", json_array), *loss);
	return root;
}

const char *description_text(const struct description *description)
{
	return json_description_text(to_json(description));
}

const char *description_write(const struct description *description, const char *directory)
{
	const char *text = description_text(description);

	return file_update(directory, RUN_DESCRIPTION_FILE, text, strlen(text)) ? NULL
										: strerror(errno);
}

/* False if one that is required is missing, or of another type. */
static bool read_members(struct description *run, const json_t *object, const struct member *member)
{
	for (; member->key; member++) {
		const json_t *value = json_object_get(object, member->key);
		void *place = (char *)run + member->offset;

		if (member->type == AS_TEXT && json_is_string(value))
			*(const char **)place = keep_text(json_string_value(value));
		else if (member->type == AS_FLAG && json_is_boolean(value))
			*(bool *)place = json_is_true(value);
		else if (member->type == AS_WORD && json_is_integer(value))
			*(uint64_t *)place = (uint64_t)json_integer_value(value);
		else if (member->type == AS_INT && json_is_integer(value))
			*(int *)place = (int)json_integer_value(value);
		else if (member->presence == REQUIRED)
			return false;
	}
	return true;
}

static bool lists_from_json(struct description *run, json_t *command, json_t *backends)
{
	for (size_t i = 0; i < json_array_size(command); i++) {
		const char *word = json_string_value(json_array_get(command, i));

		if (!word)
			return false;
		ARRAY_APPEND(run->command, keep_text(word));
	}
	for (size_t i = 0; i < json_array_size(backends); i++) {
		const char *name;
		const char *title;
		int level;

		if (json_unpack(json_array_get(backends, i), "{ss ss si}", "name", &name, "title",
				&title, "level", &level))
			return false;
		ARRAY_APPEND(run->backends,
			     (struct backend_choice){ keep_text(name), keep_text(title), level });
	}
	return json_is_array(command) && json_is_array(backends);
}

static bool trace_from_json(struct description *run, const json_t *trace)
{
	int transport = description_choice(transport_names,
					   json_string_value(json_object_get(trace, "transport")));

	run->transport = (enum transport)transport;
	return transport >= 0 && read_members(run, trace, trace_members) &&
	       (int64_t)run->clock.ticks_per_second > 0;
}

static void losses_from_json(struct description *run, const json_t *losses)
{
	for (size_t i = 0; i < json_array_size(losses); i++) {
		const char *loss = json_string_value(json_array_get(losses, i));

		ARRAY_APPEND(run->losses, loss ? keep_text(loss) : "a loss is not described");
	}
}

static const char *from_json(struct description *run, json_t *root)
{
	json_t *end = json_object_get(root, "end");
	json_t *trace = json_object_get(root, "trace");
	int mode = description_choice(mode_names, json_string_value(json_object_get(root, "mode")));

	if (!read_members(run, root, run_members) ||
	    !lists_from_json(run, json_object_get(root, "command"),
			     json_object_get(root, "backends")) ||
	    (end && !read_members(run, end, end_members)) ||
	    (trace && !trace_from_json(run, trace)))
		return "a value is missing or of the wrong type";
	read_members(run, json_object_get(root, "samples"), samples_members);
	losses_from_json(run, json_object_get(root, "losses"));
	run->ended = end;
	run->mode = mode < 0 ? MODE_DEFAULT : (enum tracing_mode)mode;
	run->is_rank = json_is_integer(json_object_get(root, "rank"));
	run->rank = (uint32_t)json_integer_value(json_object_get(root, "rank"));
	return NULL;
}

const char *description_read(struct description *description, const char *directory)
{
	struct description read = { 0 };
	const char *problem;
	json_t *root =
		json_read_description(format_text("%s/" RUN_DESCRIPTION_FILE, directory), &problem);

	if (root)
		problem = from_json(&read, root);
	json_decref(root);
	if (!problem)
		*description = read;
	return problem;
}
