#include "xprof/store/run/description.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "utils/format/control.h"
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

static json_t *trace_to_json(const struct description *run)
{
	const struct trace_clock *clock = &run->clock;

	return json_pack(
		"{ss ss* ss* sI sI sI sI sI}", "transport", transport_names[run->transport],
		"lttng_events", run->lttng_events ? escape_invalid(run->lttng_events) : NULL,
		"sent_to", run->sent_to ? escape_invalid(run->sent_to) : NULL, "discarded_events",
		(json_int_t)run->discarded_events, "ticks", (json_int_t)clock->start.ticks, "ns",
		(json_int_t)clock->start.ns, "time_of_day_ns", (json_int_t)clock->wall_ns,
		"ticks_per_second", (json_int_t)clock->ticks_per_second);
}

static json_t *to_json(const struct description *run)
{
	json_t *command = json_array();
	json_t *backends = json_array();

	FOR_EACH (word, run->command)
		json_array_append_new(command, json_string(escape_invalid(*word)));
	FOR_EACH (backend, run->backends)
		json_array_append_new(backends,
				      json_pack("{ss ss si}", "name", backend->name, "title",
						backend->title, "level", backend->level));

	json_t *root =
		json_pack("{si ss ss ss so so sb sb}", "format", FORMAT_VERSION, "version",
			  run->version, "hostname", escape_invalid(run->hostname), "started",
			  run->started, "command", command, "backends", backends, "device_timing",
			  run->device_timing, "counts_cycles", run->counts_cycles);

	json_object_set_new(root, "mode", json_string(mode_names[run->mode]));
	json_object_set_new(root, "start_paused", json_boolean(run->start_paused));
	json_object_set_new(root, "has_delay", json_boolean(run->has_delay));
	json_object_set_new(root, "call_stacks", json_boolean(run->call_stacks));
	if (run->is_rank)
		json_object_set_new(root, "rank", json_integer(run->rank));
	if (run->ring_bytes)
		json_object_set_new(root, "ring_bytes", json_integer((json_int_t)run->ring_bytes));
	if (run->scratch)
		json_object_set_new(root, "scratch", json_string(escape_invalid(run->scratch)));
	if (run->sample_hz)

		json_object_set_new(root, "samples",
				    json_pack("{si sI sI sb sb}", "hz", (int)run->sample_hz,
					      "taken", (json_int_t)run->samples.taken, "lost",
					      (json_int_t)run->samples.lost, "throttled",
					      run->samples.was_throttled, "missed_switches",
					      run->samples.missed_switches));
	if (run->scope)
		json_object_set_new(root, "scope", json_string(escape_invalid(run->scope)));
	if (run->transport != TRANSPORT_NONE)
		json_object_set_new(root, "trace", trace_to_json(run));
	if (run->ended)
		json_object_set_new(
			root, "end",
			json_pack("{sI sI sI si si si}", "ticks", (json_int_t)run->end.ticks, "ns",
				  (json_int_t)run->end.ns, "wall_ns", (json_int_t)run->wall_ns,
				  "exit_status", run->exit_status, "signal", run->signal,
				  "left_running", run->left_running));
	if (run->losses.count)
		json_object_set_new(root, "losses", json_array());
	FOR_EACH (loss, run->losses)
		json_array_append_new(json_object_get(root, "losses"),
				      json_string(escape_invalid(*loss)));
	return root;
}

const char *description_text(const struct description *description)
{
	return json_description_text(to_json(description));
}

const char *description_write(const struct description *description, const char *directory)
{
	const char *text = description_text(description);

	if (file_replace(directory, RUN_DESCRIPTION_FILE, text, strlen(text)))
		return NULL;

	int error = errno;

	/* A run that has filled the disk must still be able to say how it ended. */
	if (error_is_lack_of_room(error) &&
	    file_overwrite(AT_FDCWD, format_text("%s/" RUN_DESCRIPTION_FILE, directory), text,
			   strlen(text)))
		return NULL;
	return strerror(error);
}

static const char *optional_text(const json_t *object, const char *key)
{
	const char *text = json_string_value(json_object_get(object, key));

	return text ? keep_text(text) : NULL;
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

static bool end_from_json(struct description *run, json_t *end)
{
	json_int_t ticks;
	json_int_t ns;
	json_int_t wall_ns;

	if (json_unpack(end, "{sI sI sI si si si}", "ticks", &ticks, "ns", &ns, "wall_ns", &wall_ns,
			"exit_status", &run->exit_status, "signal", &run->signal, "left_running",
			&run->left_running))
		return false;
	run->ended = true;
	run->end = (struct clock_pair){ (uint64_t)ticks, (uint64_t)ns };
	run->wall_ns = (uint64_t)wall_ns;
	return true;
}

static bool trace_from_json(struct description *run, json_t *trace)
{
	const char *transport;
	json_int_t numbers[4];

	if (json_unpack(trace, "{ss sI sI sI sI}", "transport", &transport, "ticks", &numbers[0],
			"ns", &numbers[1], "time_of_day_ns", &numbers[2], "ticks_per_second",
			&numbers[3]) ||
	    description_choice(transport_names, transport) < 0 || numbers[3] <= 0)
		return false;
	run->sent_to = optional_text(trace, "sent_to");
	run->lttng_events = optional_text(trace, "lttng_events");
	run->discarded_events =
		(uint64_t)json_integer_value(json_object_get(trace, "discarded_events"));
	run->transport = (enum transport)description_choice(transport_names, transport);
	run->clock = (struct trace_clock){ { (uint64_t)numbers[0], (uint64_t)numbers[1] },
					   (uint64_t)numbers[2],
					   (uint64_t)numbers[3] };
	return true;
}

static void samples_from_json(struct description *run, const json_t *samples)
{
	run->sample_hz = (unsigned)json_integer_value(json_object_get(samples, "hz"));
	run->samples = (struct sample_counts){
		(uint64_t)json_integer_value(json_object_get(samples, "taken")),
		(uint64_t)json_integer_value(json_object_get(samples, "lost")),
		json_is_true(json_object_get(samples, "throttled")),
		json_is_true(json_object_get(samples, "missed_switches"))
	};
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
	json_t *command;
	json_t *backends;
	int device_timing;
	int counts_cycles;

	if (json_unpack(root, "{ss ss ss so so sb sb}", "version", &run->version, "hostname",
			&run->hostname, "started", &run->started, "command", &command, "backends",
			&backends, "device_timing", &device_timing, "counts_cycles",
			&counts_cycles) ||
	    !lists_from_json(run, command, backends) || (end && !end_from_json(run, end)) ||
	    (trace && !trace_from_json(run, trace)))
		return "a value is missing or of the wrong type";
	run->format = (unsigned)json_integer_value(json_object_get(root, "format"));
	run->version = keep_text(run->version);
	run->hostname = keep_text(run->hostname);
	run->started = keep_text(run->started);
	run->mode = mode < 0 ? MODE_DEFAULT : (enum tracing_mode)mode;
	run->device_timing = device_timing;
	run->start_paused = json_is_true(json_object_get(root, "start_paused"));
	run->has_delay = json_is_true(json_object_get(root, "has_delay"));
	run->call_stacks = json_is_true(json_object_get(root, "call_stacks"));
	samples_from_json(run, json_object_get(root, "samples"));
	losses_from_json(run, json_object_get(root, "losses"));
	run->scope = optional_text(root, "scope");
	run->is_rank = json_is_integer(json_object_get(root, "rank"));
	run->rank = (uint32_t)json_integer_value(json_object_get(root, "rank"));
	run->ring_bytes = (uint64_t)json_integer_value(json_object_get(root, "ring_bytes"));
	run->scratch = optional_text(root, "scratch");
	run->counts_cycles = counts_cycles;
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
