#include "xprof/record/launch/metadata.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "generated/backend_list.h"
#include "utils/format/packets.h"
#include "xprof/base/files.h"
#include "xprof/base/paths.h"

#define NS_PER_SECOND 1000000000

static const char streams_text[] =
	"typealias integer { size = 64; align = 8; signed = false; map = clock.host.value; } := ticks_t;\n"
	"typealias enum : uint8_t { whole, cut, unreadable, absent } := capture_t;\n"
	"stream {\n"
	"\tid = 0;\n"
	"\tpacket.context := struct {\n"
	"\t\tticks_t timestamp_begin; ticks_t timestamp_end;\n"
	"\t\tuint64_t content_size; uint64_t packet_size; uint64_t packet_seq_num;\n"
	"\t\tuint32_t vpid; uint32_t vtid;\n"
	/* That passes over the header's `thread`, which other tools would print with each event. */
	"\t} align(64);\n"
	"\tevent.header := struct { uint16_t id; ticks_t timestamp; };\n"
	"};\n";

static void print_preamble(FILE *stream, const struct description *description)
{
	const struct trace_clock *clock = &description->clock;
	uint64_t frequency = clock->ticks_per_second;
	/* The wall-clock time at which the ticks were zero,
	 * as whole seconds and a rest in ticks. */
	int64_t seconds = (int64_t)(clock->wall_ns / NS_PER_SECOND) -
			  (int64_t)(clock->start.ticks / frequency) - 1;
	uint64_t rest = (uint64_t)((unsigned __int128)(clock->wall_ns % NS_PER_SECOND) * frequency /
				   NS_PER_SECOND) +
			frequency - clock->start.ticks % frequency;

	fputs("/* CTF 1.8 */\n", stream);
	for (int bits = 8; bits <= 64; bits *= 2)
		fprintf(stream,
			"typealias integer { size = %1$d; align = 8; signed = false; } := uint%1$d_t;\n"
			"typealias integer { size = %1$d; align = 8; signed = true; } := int%1$d_t;\n"
			"typealias integer { size = %1$d; align = 8; signed = false; base = 16; } := hex%1$d_t;\n",
			bits);
	fputs("typealias floating_point { exp_dig = 8; mant_dig = 24; align = 8; } := float32_t;\n"
	      "typealias floating_point { exp_dig = 11; mant_dig = 53; align = 8; } := float64_t;\n"
	      "trace {\n\tmajor = 1; minor = 8; byte_order = le;\n"
	      "\tpacket.header := struct { uint32_t magic; uint32_t stream_id; uint32_t stream_instance_id; };\n};\n"
	      "env { tracer_name = \"thapi\"; hostname = \"",
	      stream);
	for (const char *at = description->hostname; *at; at++)
		fputc(*at < ' ' || *at == '"' || *at == '\\' ? '_' : *at, stream);
	fprintf(stream,
		"\"; };\nclock { name = host; freq = %" PRIu64 "; offset_s = %" PRId64
		"; offset = %" PRIu64 "; absolute = true; };\n",
		frequency, seconds + (int64_t)(rest / frequency), rest % frequency);
	fputs(streams_text, stream);
}

/* The installed files of one kind: first the tracer's own, then by backend. NULL where left out. */
struct parts {
	char *texts[1 + BACKEND_COUNT];
};

static const char *read_parts(struct parts *parts, uint64_t backends, const char *ending)
{
	backend_list built = backends_built();

	*parts = (struct parts){ { NULL } };
	for (size_t i = 0; i < COUNT_OF(parts->texts); i++) {
		if (i && !(backends >> (i - 1) & 1))
			continue;

		const char *api = i ? backend_manifest(built.items[i - 1].name)->api : "tracer";
		const char *path =
			path_installed(format_text(SCHEMAS_FROM_BINDIR "/%s_%s", api, ending));

		if (!(parts->texts[i] = file_read_text(path, NULL)))
			return format_text("%s: %s", path, strerror(errno));
	}
	return NULL;
}

struct draft {
	FILE *stream;
	char *text;
	size_t size;
};

static const char *save(struct draft *draft, const char *directory, const char *name)
{
	bool is_saved =
		!fclose(draft->stream) && file_update(directory, name, draft->text, draft->size);
	const char *problem = is_saved ? NULL : strerror(errno);

	free(draft->text);
	return problem;
}

const char *metadata_write_schema(uint64_t backends, const char *run_directory)
{
	struct draft draft;
	struct parts parts;
	const char *problem = read_parts(&parts, backends, "schema.json");

	if (problem || !(draft.stream = open_memstream(&draft.text, &draft.size)))
		return problem ? problem : strerror(errno);
	for (size_t i = 0; i < COUNT_OF(parts.texts); i++)
		if (parts.texts[i])
			fprintf(draft.stream, "%c{\"first_id\": %zu, \"schema\": %s}",
				i ? ',' : '[', i << BACKEND_EVENT_SHIFT, parts.texts[i]);
	fputs("]\n", draft.stream);
	return save(&draft, run_directory, RUN_SCHEMA_FILE);
}

const char *metadata_write(uint64_t backends, const struct description *description,
			   const char *run_directory)
{
	struct draft draft;
	struct parts parts;
	const char *problem = read_parts(&parts, backends, "events.tsdl");

	if (problem || !(draft.stream = open_memstream(&draft.text, &draft.size)))
		return problem ? problem : strerror(errno);
	print_preamble(draft.stream, description);
	for (size_t i = 0; i < COUNT_OF(parts.texts); i++) {
		size_t id = i << BACKEND_EVENT_SHIFT;

		for (const char *line; (line = strsep(&parts.texts[i], "\n")) && line[0];)
			fprintf(draft.stream, "event { id = %zu; %s };\n", id++, line);
	}
	return save(&draft, format_text("%s/" RUN_TRACE_DIRECTORY, run_directory), "metadata");
}

static void add_provider(provider_list *providers, const char *name)
{
	size_t length = strcspn(name, ":");

	FOR_EACH (known, *providers)
		if (!strncmp(*known, name, length) && !(*known)[length])
			return;
	ARRAY_APPEND(*providers, copy_text(name, length));
}

const char *metadata_list_providers(uint64_t backends, provider_list *providers)
{
	struct parts parts;
	const char *problem = read_parts(&parts, backends, "events.tsdl");

	/* The first quoted text of a line is the event's name. */
	for (size_t i = 0; !problem && i < COUNT_OF(parts.texts); i++)
		for (char *line; (line = strsep(&parts.texts[i], "\n")) && strchr(line, '"');)
			add_provider(providers, strchr(line, '"') + 1);
	return problem;
}
