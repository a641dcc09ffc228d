#include "xprof/store/trace/metadata.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "utils/format/packets.h"
#include "xprof/base/files.h"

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

/* NOLINTNEXTLINE(misc-no-recursion): structures nest, to the schema's limit */
static void print_type(FILE *stream, const struct field *field)
{
	static const char *const prefixes[] = { [KIND_UNSIGNED] = "uint",
						[KIND_SIGNED] = "int",
						[KIND_FLOAT] = "float",
						[KIND_ADDRESS] = "hex",
						[KIND_TIME] = "uint" };
	size_t end = 0;

	if (field->kind == KIND_TEXT) {
		fputs("string", stream);
		return;
	}
	if (field->kind != KIND_STRUCTURE && field->kind != KIND_BYTES) {
		fprintf(stream, "%s%zu_t", prefixes[field->kind], field->size * 8);
		return;
	}
	fputs("struct { ", stream);
	FOR_EACH (member, field->members) {
		if (member->offset > end)
			fprintf(stream, "hex8_t _bytes_at_%zu[%zu]; ", end, member->offset - end);
		print_type(stream, member);
		fprintf(stream, " _%s; ", member->name);
		end = member->offset + member->size;
	}
	if (field->size > end)
		fprintf(stream, "hex8_t _bytes_at_%zu[%zu]; ", end, field->size - end);
	fputc('}', stream);
}

/* Readers drop a name's first underscore, which keeps names such as `event` apart from keywords. */
static void print_event(FILE *stream, const struct event_type *type)
{
	fprintf(stream, "event {\n\tname = \"%s\"; id = %u; stream_id = 0;\n\tfields := struct {\n",
		type->name, type->id);
	FOR_EACH (field, type->fields) {
		fputs("\t\t", stream);
		if (field->shape != SHAPE_PLAIN)
			fprintf(stream, "capture_t __%1$s_capture; uint32_t __%1$s_length; ",
				field->name);
		print_type(stream, field);
		fprintf(stream, " _%s", field->name);
		if (field->shape != SHAPE_PLAIN)
			fprintf(stream, "[__%s_length]", field->name);
		fputs(";\n", stream);
	}
	fputs("\t};\n};\n", stream);
}

const char *metadata_write(const struct schema *schema, const struct description *description,
			   const char *run_directory)
{
	char *text = NULL;
	size_t size = 0;
	FILE *stream = open_memstream(&text, &size);

	if (!stream)
		return strerror(errno);
	print_preamble(stream, description);
	FOR_EACH (type, schema->events)
		print_event(stream, *type);

	bool written = !fclose(stream) &&
		       file_replace(format_text("%s/" RUN_TRACE_DIRECTORY, run_directory),
				    "metadata", text, size);
	const char *problem = written ? NULL : strerror(errno);

	free(text);
	return problem;
}
