/* After the magic come records: a head, its numbers, and a text that is padded to whole words.
 * A reader passes over later kinds of records, and over numbers after those that it knows. */
#include "xprof/store/job/summary.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

#include "xprof/base/buffer.h"
#include "xprof/base/files.h"
#include "xprof/base/paths.h"

#define MAGIC "THAPIsum"
#define WORD sizeof(uint64_t)
#define WORDS_OF(type) (sizeof(type) / WORD)

enum part {
	PART_START = 1,
	PART_RANKS,
	PART_TABLE,
	PART_ROW,
	PART_DEVICE_MODEL,
	PART_NOTE,
	PART_END,
	/* Since format 2. */
	PART_ERROR,	/* of the row before it */
	PART_NOTE_CODE, /* of the note after it */
	PART_KIND_END
};

struct head {
	uint32_t kind;
	uint32_t numbers;
	uint64_t text_words;
};

struct stored_start {
	uint64_t format;
	struct job_totals totals;
};

struct stored_row {
	struct statistics statistics;
	uint64_t by_direction[DIRECTION_COUNT];
	uint64_t device_ns;
	struct spread spread;
	uint64_t process_device_ns, is_started;
};

struct stored_error {
	uint64_t calls, time;
};

struct stored_table {
	uint64_t section, level, processes, threads, devices, subdevices, has_device_time;
	struct stored_row total;
};

struct stored_device_model {
	struct statistics busy;
	uint64_t busy_is_upper_bound;
};

/* How many numbers format 1 has. Later ones are taken for zeros there. */
enum { FIRST_START_WORDS = 12, FIRST_ROW_WORDS = 14, FIRST_TABLE_WORDS = 21 };

_Static_assert(WORDS_OF(struct stored_start) == 13 && WORDS_OF(struct stored_table) == 23,
	       "stored layout");

/* What a tally depends on, beside the runs. */
static const char *signature_of(const struct merge *merge, const struct view *view)
{
	const char *text = view->kernel_verbose ? "shapes" : "";

	FOR_EACH (backend, merge->shown)
		text = format_text("%s %s:%d", text, backend->name, backend->level);
	return text;
}

static void add_record(struct buffer *out, enum part kind, const void *numbers, size_t size,
		       const char *text)
{
	struct head head = { kind, (uint32_t)(size / WORD), strlen(text) / WORD + 1 };

	buffer_add(out, &head, sizeof(head));
	buffer_add(out, numbers, size);
	strncpy(buffer_room(out, head.text_words * WORD), text, head.text_words * WORD);
	out->size += head.text_words * WORD;
}

static void add_ranks(struct buffer *out, enum part kind, const struct rank_set *set,
		      const char *text)
{
	uint64_t *ranks = allocate(set->count * WORD);
	size_t count = 0;

	FOR_EACH_RANK (rank, set)
		ranks[count++] = rank;
	add_record(out, kind, ranks, count * WORD, text);
}

static struct stored_row row_to_store(const struct row *row)
{
	struct stored_row stored = { .statistics = row->statistics,
				     .device_ns = row->device_ns,
				     .spread = row->spread,
				     .process_device_ns = row->process_device_ns,
				     .is_started = row->is_started };

	memcpy(stored.by_direction, row->by_direction, sizeof(stored.by_direction));
	return stored;
}

static void add_table(struct buffer *out, const struct table *table)
{
	const struct stored_table stored = { table->section,	     (uint64_t)table->level,
					     table->processes,	     table->threads,
					     table->devices,	     table->subdevices,
					     table->has_device_time, row_to_store(&table->total) };

	add_record(out, PART_TABLE, &stored, sizeof(stored), table->backends);
	FOR_EACH (row, table->rows) {
		const struct stored_row numbers = row_to_store(row);

		add_record(out, PART_ROW, &numbers, sizeof(numbers), row->name);
		FOR_EACH (error, row->errors)
			add_record(out, PART_ERROR,
				   &(struct stored_error){ error->calls, error->time },
				   sizeof(struct stored_error), error->name);
	}
}

static void add_merge(struct buffer *out, const struct merge *merge, const char *hostname,
		      const struct view *view)
{
	const struct stored_start start = { FORMAT_VERSION, merge->totals };

	add_record(out, PART_START, &start, sizeof(start), signature_of(merge, view));
	add_ranks(out, PART_RANKS, &merge->ranks, hostname);
	FOR_EACH (each, merge->tables)
		add_table(out, &each->table);
	FOR_EACH (model, merge->device_models)
		add_record(out, PART_DEVICE_MODEL,
			   &(struct stored_device_model){ model->busy, model->busy_is_upper_bound },
			   sizeof(struct stored_device_model), model->name);
	FOR_EACH (note, merge->notes) {
		add_record(out, PART_NOTE_CODE, "", 0, note->code);
		add_ranks(out, PART_NOTE, &note->ranks, note->line);
	}
	add_record(out, PART_END, "", 0, "");
}

bool summary_write(const struct job *job, const struct rank_set *ranks,
		   const struct merge *merge_or_null, const char *hostname, const struct view *view)
{
	const char *directory = job_path(job, JOB_SUMMARIES_DIRECTORY);
	struct buffer out = { 0 };

	buffer_add_text(&out, MAGIC);
	if (merge_or_null)
		add_merge(&out, merge_or_null, hostname, view);
	directory_make(directory, 0700);

	return file_replace(directory, format_text("%u+%u", rank_set_next(ranks, 0), ranks->count),
			    out.bytes, out.size);
}

uint64_t summaries_count_ranks(const struct job *job)
{
	DIR *directory = opendir(job_path(job, JOB_SUMMARIES_DIRECTORY));
	uint64_t count = 0;

	for (const struct dirent *entry; directory && (entry = readdir(directory));)
		if (name_is_two_numbers(entry->d_name, '+'))
			count += strtoul(strchr(entry->d_name, '+') + 1, NULL, 10);
	if (directory)
		closedir(directory);
	return count;
}

struct record {
	enum part kind;
	size_t count;
	const uint64_t *numbers;
	const char *text;
};

/* False if it is not whole. */
static bool take_any_record(struct file_content *rest, struct record *record)
{
	const struct head *head = (const void *)rest->bytes;
	size_t words = rest->size / WORD;

	if (words < WORDS_OF(*head) || !head->text_words || head->text_words > words ||
	    WORDS_OF(*head) + head->numbers + head->text_words > words)
		return false;

	size_t size = (WORDS_OF(*head) + head->numbers + head->text_words) * WORD;
	const uint64_t *numbers = (const void *)(head + 1);

	*record = (struct record){ head->kind, head->numbers, numbers,
				   (const char *)(numbers + head->numbers) };
	rest->bytes += size;
	rest->size -= size;
	return !rest->bytes[-1];
}

static bool take_record(struct file_content *rest, struct record *record)
{
	while (take_any_record(rest, record))
		if (record->kind < PART_KIND_END)
			return true;
	return false;
}

/* Fills a structure, which may be longer or shorter than the one that was stored. */
static void take_numbers(void *numbers, size_t size, const struct record *record)
{
	memset(numbers, 0, size);
	memcpy(numbers, record->numbers, record->count * WORD < size ? record->count * WORD : size);
}

static bool are_new_ranks(const struct record *record, const struct merge *merge)
{
	for (size_t i = 0; i < record->count; i++)
		if (record->numbers[i] >= MAX_RANKS ||
		    rank_set_has(&merge->ranks, (uint32_t)record->numbers[i]))
			return false;
	return record->count;
}

static bool fits(const struct record *record, enum part previous, const struct merge *merge,
		 const char *signature)
{
	switch (record->kind) {
	case PART_START:
		return !previous && record->count >= FIRST_START_WORDS &&
		       format_is_readable(record->numbers[0]) && !strcmp(record->text, signature);
	case PART_RANKS:
		return previous == PART_START && are_new_ranks(record, merge);
	case PART_TABLE:
		return previous >= PART_RANKS && record->count >= FIRST_TABLE_WORDS &&
		       record->numbers[0] < SECTION_COUNT;
	case PART_ROW:
		return (previous == PART_TABLE || previous == PART_ROW || previous == PART_ERROR) &&
		       record->count >= FIRST_ROW_WORDS;
	case PART_ERROR:
		return (previous == PART_ROW || previous == PART_ERROR) &&
		       record->count >= WORDS_OF(struct stored_error);
	case PART_DEVICE_MODEL:
		return previous >= PART_RANKS &&
		       record->count >= WORDS_OF(struct stored_device_model);
	case PART_NOTE:
		return previous >= PART_RANKS && are_new_ranks(record, merge);
	default:
		return previous >= PART_RANKS &&
		       (record->kind == PART_END || record->kind == PART_NOTE_CODE);
	}
}

static bool is_usable(struct file_content rest, const struct merge *merge, const char *signature)
{
	struct record record = { 0 };

	for (enum part previous = 0; previous != PART_END; previous = record.kind)
		if (!take_record(&rest, &record) || !fits(&record, previous, merge, signature))
			return false;
	return true;
}

static struct row stored_to_row(const struct stored_row *stored, const char *name)
{
	struct row row = { .name = name,
			   .statistics = stored->statistics,
			   .device_ns = stored->device_ns,
			   .spread = stored->spread,
			   .process_device_ns = stored->process_device_ns,
			   .is_started = stored->is_started };

	memcpy(row.by_direction, stored->by_direction, sizeof(row.by_direction));
	return row;
}

static void merge_stored_table(struct merge *merge, const struct stored_table *stored,
			       const char *backends)
{
	merge_table(merge, &(struct table){ .section = (enum section)stored->section,
					    .level = (int)stored->level,
					    .backends = backends,
					    .processes = stored->processes,
					    .threads = stored->threads,
					    .devices = stored->devices,
					    .subdevices = stored->subdevices,
					    .has_device_time = stored->has_device_time,
					    .total = stored_to_row(&stored->total, "") });
}

static void take_ranks(struct rank_set *set, const struct record *record)
{
	for (size_t i = 0; set && i < record->count; i++)
		rank_set_add(set, (uint32_t)record->numbers[i]);
}

static void merge_record(struct merge *merge, const struct record *record, const char *note_code)
{
	union {
		struct stored_start start;
		struct stored_table table;
		struct stored_row row;
		struct stored_error error;
		struct stored_device_model model;
	} stored;

	take_numbers(&stored, sizeof(stored), record);
	if (record->kind == PART_ROW) {
		struct row row = stored_to_row(&stored.row, record->text);

		merge_row(merge, &row);
	} else if (record->kind == PART_ERROR) {
		merge_error(merge,
			    (struct error){ record->text, stored.error.calls, stored.error.time });
	} else if (record->kind == PART_START) {
		if (record->count == FIRST_START_WORDS)
			stored.start.totals.recorded_ns = stored.start.totals.wall_ns;
		merge_totals(merge, &stored.start.totals);
	} else if (record->kind == PART_RANKS) {
		merge_host(merge, record->text);
		take_ranks(&merge->ranks, record);
	} else if (record->kind == PART_TABLE) {
		merge_stored_table(merge, &stored.table, record->text);
	} else if (record->kind == PART_DEVICE_MODEL) {
		merge_device_model(merge,
				   &(struct device_model){ record->text, stored.model.busy,
							   stored.model.busy_is_upper_bound });
	} else {
		take_ranks(merge_note(merge, note_code, record->text), record);
	}
}

static void merge_records(struct merge *merge, struct file_content rest)
{
	/* The notes of format 1 have no codes. */
	const char *note_code = "other";
	struct record record;

	while (take_record(&rest, &record) && record.kind != PART_END)
		if (record.kind == PART_NOTE_CODE)
			note_code = record.text;
		else
			merge_record(merge, &record, note_code);
}

void summaries_read(const struct job *job, struct merge *merge, const struct view *view)
{
	DIR *directory = opendir(job_path(job, JOB_SUMMARIES_DIRECTORY));
	const char *signature = signature_of(merge, view);
	struct file_content file;

	for (const struct dirent *entry; directory && (entry = readdir(directory));) {
		if (!name_is_two_numbers(entry->d_name, '+') ||
		    !file_read_at(dirfd(directory), entry->d_name, &file))
			continue;
		if (file.size > WORD && !memcmp(file.bytes, MAGIC, WORD)) {
			struct file_content rest = { file.bytes + WORD, file.size - WORD };

			if (is_usable(rest, merge, signature))
				merge_records(merge, rest);
		}
		free(file.bytes);
	}
	if (directory)
		closedir(directory);
}
