/* Reads the tally that -j printed, by the names of the tables' columns. */
#include <errno.h>
#include <string.h>

#include "xprof/base/buffer.h"
#include "xprof/base/json_files.h"
#include "xprof/model/compare/snapshot.h"
#include "xprof/model/tables/kinds.h"

#define LARGEST_FILE_MIB 32
#define MAX_LEVELS 64
#define BYTE_ORDER_MARK "\xef\xbb\xbf"
/* How iprof ends the line of a tally. */
#define TALLY_END "\"time\": \"ns\"}}"
/* How often the application's last line may seem to start one. */
#define MAX_FALSE_STARTS 8

struct reader {
	struct snapshot *snapshot;
	const char *problem; /* the first */
};

static void refuse(struct reader *reader, const char *place, const char *name, const char *fault)
{
	if (!reader->problem)
		reader->problem = format_text("'%s' in %s %s", name, place, fault);
}

/* Some tools that rewrite JSON make 5831.0 or 1e+17 of an integer. */
static uint64_t number_in(struct reader *reader, const char *place, json_t *object,
			  const char *name, bool is_required)
{
	json_t *value = json_object_get(object, name);
	double number = json_number_value(value);

	if (json_is_integer(value) && number >= 0)
		return (uint64_t)json_integer_value(value);
	if (json_is_real(value) && number >= 0 && number < (double)INT64_MAX)
		return (uint64_t)(number + 0.5);
	if (value || is_required)
		refuse(reader, place, name, value ? "is no number, or is negative" : "is missing");
	return NO_FIGURE;
}

static void read_figures(struct reader *reader, const struct table_kind *kind, const char *name,
			 json_t *row, uint64_t *figures)
{
	const char *place = format_text("the %s row '%.200s'", kind->name, name);

	for (size_t i = 0; i < kind->columns.count; i++) {
		const struct column *column = kind->columns.items[i];
		const char *group = column->json_group;

		figures[i] = NO_FIGURE;
		if (column_is_figure(column))
			figures[i] = number_in(
				reader, place, group ? json_object_get(row, group) : row,
				column->name, !group && (!i || !strcmp(column->name, "time")));
		if (column_is_figure(column) && column->omits_zero && figures[i] == NO_FIGURE)
			figures[i] = 0;
	}
}

static void read_data(struct reader *reader, const struct table_kind *kind, int level,
		      json_t *entry)
{
	struct snapshot_table *table = snapshot_table(reader->snapshot, kind, level);
	uint64_t *figures = allocate(kind->columns.count * sizeof(*figures));
	json_t *data = json_object_get(entry, "data");
	const char *name;
	json_t *row;

	if (!json_object_get(data, table->total.name))
		refuse(reader, kind->name, data ? "Total" : "data", "is missing");
	json_object_foreach(data, name, row)
	{
		read_figures(reader, kind, name, row, figures);
		if (!strcmp(name, table->total.name))
			snapshot_add_total(table, figures);
		else
			snapshot_add_row(table, name, figures);
	}
}

/* With -e it is a list, with an entry for each thread. */
static void read_table(struct reader *reader, const struct table_kind *kind, int level,
		       json_t *table)
{
	if (!json_is_array(table))
		read_data(reader, kind, level, table);
	for (size_t i = 0; i < json_array_size(table); i++)
		read_data(reader, kind, level, json_array_get(table, i));
}

static void read_section(struct reader *reader, const struct table_kind *kind, json_t *section)
{
	const char *key;
	json_t *table;

	if (!kind->has_levels) {
		read_table(reader, kind, 0, section);
		return;
	}
	if (!json_is_object(section) || json_object_size(section) > MAX_LEVELS) {
		refuse(reader, "the tally", kind->name, "is not a table for each level");
		return;
	}
	json_object_foreach(section, key, table)
	{
		char *end;
		long level = strtol(key, &end, 10);

		if (end == key || *end || level != (int)level)
			refuse(reader, kind->name, key, "is no level");
		read_table(reader, kind, (int)level, table);
	}
}

static const char *text_in(json_t *object, const char *name)
{
	return keep_text(json_string_value(json_object_get(object, name)) ?: "");
}

static void read_metadata(struct reader *reader, json_t *metadata)
{
	const char **settings = reader->snapshot->settings;
	json_t *command = json_object_get(metadata, "command");
	uint64_t status = number_in(reader, "metadata", metadata, "exit_status", false);
	struct buffer words = { 0 };

	if (!command)
		return;
	for (size_t i = 0; i < json_array_size(command); i++) {
		buffer_add_text(&words, i ? " " : "");
		buffer_add_text(&words, json_string_value(json_array_get(command, i)) ?: "");
	}
	buffer_add(&words, "", 1);
	settings[SETTING_COMMAND] = words.bytes;
	settings[SETTING_SCOPE] = text_in(metadata, "scope");
	settings[SETTING_MODE] = text_in(metadata, "mode");
	settings[SETTING_TIMING] =
		json_is_false(json_object_get(metadata, "device_timing")) ? "off" : "on";
	settings[SETTING_BACKENDS] = text_in(metadata, "backends");
	reader->snapshot->exit_status = status == NO_FIGURE ? 0 : status;
}

static void read_tally(struct reader *reader, json_t *root)
{
	struct snapshot *snapshot = reader->snapshot;
	json_t *run = json_object_get(root, "run");
	json_t *job = json_object_get(run, "job");

	if (!json_is_boolean(json_object_get(run, "complete"))) {
		reader->problem = "it is JSON, but lacks the 'run' of a tally";
		return;
	}
	snapshot->is_saved_tally = true;
	snapshot->is_complete = json_is_true(json_object_get(run, "complete"));
	snapshot->ranks = job ? number_in(reader, "run.job", job, "ranks", true) : 1;
	for (size_t i = 0; i < FACT_COUNT; i++)
		snapshot->facts[i] = number_in(reader, fact_keys[i].object,
					       json_object_get(root, fact_keys[i].object),
					       fact_keys[i].name, i == FACT_WALL_TIME);
	for (enum section section = 0; section < SECTION_COUNT; section++) {
		const struct table_kind *kind = kind_numbered(section);

		if (json_object_get(root, kind->name))
			read_section(reader, kind, json_object_get(root, kind->name));
	}
	read_metadata(reader, json_object_get(root, "metadata"));
}

/* `iprof -j ./app > FILE` also saves what the application printed. */
static json_t *parse_among_output(const char *text, size_t size, const char **problem)
{
	const char *end = memmem(text, size, TALLY_END, strlen(TALLY_END));
	const char *unused;
	json_t *root = NULL;

	if (!end)
		return NULL;
	end += strlen(TALLY_END);
	if (memmem(end, size - (size_t)(end - text), TALLY_END, strlen(TALLY_END))) {
		*problem = "it holds more than one tally";
		return NULL;
	}

	const char *start = memrchr(text, '\n', (size_t)(end - text)) ?: text;

	for (int try = 0; !root && try <= MAX_FALSE_STARTS &&
			  (start = memmem(start, (size_t)(end - start), "{\"", 2));
	     try++, start++)
		root = json_parse(start, (size_t)(end - start), &unused);
	return root;
}

static json_t *parse(const char *text, size_t size, const char **problem)
{
	size_t mark = strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK))
			      ? 0
			      : strlen(BYTE_ORDER_MARK);
	json_t *root = json_parse(text + mark, size - mark, problem);

	if (root)
		return root;
	if (!size)
		*problem = "it is empty";
	else if (memchr(text, '\0', size))
		*problem = "it is not text in UTF-8";
	return parse_among_output(text, size, problem);
}

/* It may be a pipe, as from <(git show main:base.json). */
static const char *read_file(const char *path, struct buffer *content)
{
	FILE *stream = fopen(path, "re");
	size_t got = 1;

	while (stream && got && content->size >> 20 < LARGEST_FILE_MIB)
		content->size += got = fread(buffer_room(content, BUFSIZ), 1, BUFSIZ, stream);

	const char *problem = !stream || ferror(stream) ? strerror(errno) : NULL;

	if (stream)
		fclose(stream);
	*buffer_room(content, 1) = '\0';
	return problem || !got ? problem
			       : format_text("it is larger than %d MiB", LARGEST_FILE_MIB);
}

const struct snapshot *snapshot_read(const char *path, const char **problem)
{
	struct reader reader = { .snapshot = snapshot_start(path) };
	struct buffer content = { 0 };
	const char *unreadable = read_file(path, &content);
	json_t *root = unreadable ? NULL : parse(content.bytes, content.size, &reader.problem);

	if (root) {
		reader.problem = NULL;
		read_tally(&reader, root);
		json_decref(root);
	}
	if (unreadable)
		*problem = format_text("cannot read '%s': %s", path, unreadable);
	else if (reader.problem)
		*problem = format_text("'%s' is neither a run nor a tally saved with -j: %s", path,
				       reader.problem);
	return unreadable || reader.problem ? NULL : reader.snapshot;
}
