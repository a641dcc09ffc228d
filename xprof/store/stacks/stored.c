/* A line is ["frame", function, library, file, line, inlined, stripped, unreadable] or ["stack",
 * id, samples, cut, [frames]]. */
#include "xprof/store/stacks/stored.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "xprof/base/json_files.h"
#include "xprof/store/stacks/module.h"

#define MAX_LINE (4u << 20)

struct reader {
	struct stacks *stacks;
	ARRAY(const struct frame *) frames; /* by their number in the file */
};

static bool read_frame(struct reader *reader, json_t *line)
{
	struct frame frame;
	const char *kind;
	int number;
	int is_inlined;
	int is_stripped;
	int is_unreadable;

	if (json_unpack(line, "[ssssibbb]", &kind, &frame.function, &frame.library, &frame.file,
			&number, &is_inlined, &is_stripped, &is_unreadable))
		return false;
	frame.line = (unsigned)number;
	frame.is_inlined = is_inlined;
	frame.is_stripped = is_stripped;
	frame.is_unreadable = is_unreadable;
	ARRAY_APPEND(reader->frames, stacks_frame(reader->stacks, frame));
	return true;
}

static bool read_stack(struct reader *reader, json_t *line)
{
	const char *kind;
	const char *id;
	json_int_t samples;
	int is_cut;
	json_t *frames;

	if (json_unpack(line, "[ssIbo]", &kind, &id, &samples, &is_cut, &frames) || samples < 0)
		return false;

	struct stack stack = { .id = strtoull(id, NULL, 16),
			       .samples = (uint64_t)samples,
			       .is_cut = is_cut };

	for (size_t i = 0; i < json_array_size(frames); i++) {
		size_t number = (size_t)json_integer_value(json_array_get(frames, i));

		if (number >= reader->frames.count)
			return false;
		ARRAY_APPEND(stack.frames, reader->frames.items[number]);
	}
	if (stack.id)
		stacks_add(reader->stacks, stack);
	return stack.id;
}

/* In format 1 there can be no later kinds, so an unknown one is damage. */
static bool is_of_later_kind(const struct run *run, const json_t *line)
{
	const char *kind = json_string_value(json_array_get(line, 0));

	return run->description.format > 1 && kind && strcmp(kind, "frame") != 0 &&
	       strcmp(kind, "stack") != 0;
}

/* It stops at damage, after which frames would have the wrong numbers. */
static bool read_lines(struct run *run, FILE *file)
{
	struct reader reader = { .stacks = run->stacks };
	static char text[MAX_LINE];
	const char *problem;
	size_t count = 0;
	bool is_whole = true;

	while (is_whole && fgets(text, sizeof(text), file)) {
		json_t *line = json_parse(text, strlen(text), &problem);

		is_whole = is_of_later_kind(run, line) || read_frame(&reader, line) ||
			   read_stack(&reader, line);
		json_decref(line);
		count++;
	}
	if (!is_whole)
		run_note_damage(run, RUN_STACKS_FILE,
				format_text("line %zu is damaged, or over 4 MiB", count));
	return is_whole;
}

static void write_line(json_t *line, FILE *file)
{
	json_dumpf(line, file, JSON_COMPACT);
	fputc('\n', file);
	json_decref(line);
}

static void write_lines(const struct stacks *stacks, FILE *file)
{
	FOR_EACH (each, stacks->frames)
		write_line(json_pack("[ssssibbb]", "frame", (*each)->function, (*each)->library,
				     (*each)->file, (int)(*each)->line, (*each)->is_inlined,
				     (*each)->is_stripped, (*each)->is_unreadable),
			   file);
	FOR_EACH (each, stacks->all) {
		json_t *frames = json_array();

		FOR_EACH (frame, (*each)->frames)
			json_array_append_new(frames, json_integer((json_int_t)(*frame)->number));
		write_line(json_pack("[ssIbo]", "stack", format_text("%016" PRIx64, (*each)->id),
				     (json_int_t)(*each)->samples, (*each)->is_cut, frames),
			   file);
	}
}

static bool store(const struct run *run, const char *path)
{
	const char *draft = format_text("%s/.%s-%d", run->directory, RUN_STACKS_FILE, getpid());
	int descriptor = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
	FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "w");

	if (!file)
		return false;
	write_lines(run->stacks, file);

	bool failed = ferror(file);

	if (!fclose(file) && !failed && !rename(draft, path))
		return true;

	int error = errno;

	unlink(draft);
	errno = error;
	return false;
}

static bool name_raw_stacks(struct run *run)
{
	/* The module keeps what it has read of a library for later runs. */
	USE_ARENA(NULL);
	const struct stacks_module *module = NULL;
	const char *problem;

	FOR_EACH (raw, run->raw_stacks) {
		if (stacks_have(run->stacks, raw->id) && !raw->samples)
			continue;
		if (!module && !(module = stacks_module(&problem))) {
			run_note_damage(
				run, RUN_STACKS_FILE,
				module_is_built("stacks")
					? problem
					: "it lacks some stacks, and this iprof was built without elfutils");
			return false;
		}
		stacks_add(run->stacks, module->name(run->stacks, raw));
	}
	return module;
}

void stacks_prepare(struct run *run)
{
	USE_ARENA(run->arena);
	const struct description *description = &run->description;
	const char *path = format_text("%s/" RUN_STACKS_FILE, run->directory);

	run->stacks = allocate(sizeof(*run->stacks));
	if (!description->call_stacks && !description->sample_hz && !run->raw_stacks.count)
		return;

	FILE *file = fopen(path, "re");

	if (!file && description->samples.taken && !run->is_fresh)
		run_note_damage(run, RUN_STACKS_FILE, strerror(errno));

	bool is_whole = !file || read_lines(run, file);

	if (file)
		fclose(file);
	/* While iprof is still recording, the file is its to write. */
	if (name_raw_stacks(run) && is_whole && description->ended && !store(run, path) &&
	    run->is_fresh)
		run_note_damage(run, RUN_STACKS_FILE,
				format_text("it could not be written: %s", strerror(errno)));
}
