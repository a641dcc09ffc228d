/* A reader passes over later kinds of records, and over numbers after those that it knows.
 * Numbers that an earlier format lacks are zeros. */
#include "xprof/model/summary/summary.h"

#include <string.h>

#include "xprof/model/tables/kinds.h"
#include "xprof/store/job/summary_file.h"

#define WORD sizeof(uint64_t)
#define WORDS_OF(type) (sizeof(type) / WORD)

enum part {
	PART_START = 1,
	PART_RANKS,
	PART_TABLE,	   /* its heading, and then the cells of its total */
	PART_ROW,	   /* its cells */
	PART_DEVICE_MODEL, /* a row without a table before it; no longer written */
	PART_NOTE,	   /* its ranks and its sentence */
	PART_END,
	/* Since format 2. */
	PART_ERROR,	/* of the row before it */
	PART_NOTE_CODE, /* of the note after it, as are the next two */
	PART_NOTE_WORDING,
	PART_NOTE_SUBJECT,
	PART_DISTRIBUTION, /* of the row before it, or of the table's total */
	PART_KIND_END
};

struct stored_start {
	uint64_t format;
	struct job_totals totals;
};

#define START_WORDS_OF_FORMAT_1 12

struct stored_heading {
	uint64_t kind, level, processes, threads, devices, subdevices, has_optional_columns;
};

#define HEADING_WORDS WORDS_OF(struct stored_heading)

enum { ERROR_CALLS, ERROR_TIME, ERROR_WORDS };
enum { TIMES_COUNT, TIMES_FIRST, TIMES_SQUARES, TIMES_BINS = TIMES_SQUARES + 2 };
enum { SUBJECT_UNIT, SUBJECT_NUMBER, SUBJECT_HAS_TEXT, SUBJECT_WORDS };

_Static_assert(WORDS_OF(struct stored_start) == 14 && HEADING_WORDS == 7, "stored layout");

/* What a tally depends on, beside the runs. */
static const char *signature_of(const struct merge *merge, const struct view *view)
{
	const char *text = view->kernel_verbose ? "shapes" : "";

	FOR_EACH (backend, merge->shown)
		text = format_text("%s %s:%d", text, backend->name, backend->level);
	return text;
}

/* Writing */

static void add(struct buffer *out, enum part kind, const void *numbers, size_t count,
		const char *text)
{
	summary_file_add(out, (struct summary_record){ kind, count, numbers, text });
}

static void add_ranks(struct buffer *out, enum part kind, const struct rank_set *set,
		      const char *text)
{
	ARRAY(uint64_t) ranks = { 0 };

	FOR_EACH_RANK (rank, set)
		ARRAY_APPEND(ranks, rank);
	add(out, kind, ranks.items, ranks.count, text);
}

static void add_distribution(struct buffer *out, const struct distribution *distribution)
{
	if (!distribution->count)
		return;

	size_t count = TIMES_BINS + distribution->bins.count;
	uint64_t *numbers = allocate(count * WORD);

	numbers[TIMES_COUNT] = distribution->count;
	numbers[TIMES_FIRST] = distribution->first;
	memcpy(&numbers[TIMES_SQUARES], &distribution->squares, sizeof(distribution->squares));
	for (size_t i = TIMES_BINS; i < count; i++)
		numbers[i] = bin_pack(distribution->bins.items[i - TIMES_BINS]);
	add(out, PART_DISTRIBUTION, numbers, count, "");
}

static void add_table(struct buffer *out, const struct table *table)
{
	size_t cells = table->kind->cell_count;
	struct stored_heading *heading = allocate((HEADING_WORDS + cells) * WORD);

	*heading = (struct stored_heading){ table->kind->number,
					    (uint64_t)table->level,
					    table->processes,
					    table->threads,
					    table->devices,
					    table->subdevices,
					    table->has_optional_columns };
	memcpy(heading + 1, table->total.cells, cells * WORD);
	add(out, PART_TABLE, heading, HEADING_WORDS + cells, table->backends);
	add_distribution(out, &table->total.distribution);
	FOR_EACH (row, table->rows) {
		add(out, PART_ROW, row->cells, cells, row->name);
		FOR_EACH (error, row->errors)
			add(out, PART_ERROR, (uint64_t[]){ error->calls, error->time }, ERROR_WORDS,
			    error->name);
		add_distribution(out, &row->distribution);
	}
}

/* The sentence is for a reader that lacks the wording. */
static void add_note(struct buffer *out, const struct note *note)
{
	add(out, PART_NOTE_CODE, NULL, 0, note_code(note));
	add(out, PART_NOTE_WORDING, NULL, 0, wording_name(note->wording));
	for (size_t i = 0; i < note_subject_count(note); i++) {
		const struct subject *subject = &note->subjects[i];

		add(out, PART_NOTE_SUBJECT,
		    (uint64_t[]){ subject->unit, subject->number, subject->text != NULL },
		    SUBJECT_WORDS, subject->text ? subject->text : "");
	}
	add_ranks(out, PART_NOTE, &note->ranks, note_sentence(note));
}

bool summary_write(const struct job *job, const struct rank_set *ranks,
		   const struct merge *merge_or_null, const char *hostname, const struct view *view)
{
	const struct merge *merge = merge_or_null;
	struct buffer out = summary_file_start();

	if (merge) {
		add(&out, PART_START, &(struct stored_start){ FORMAT_VERSION, merge->totals },
		    WORDS_OF(struct stored_start), signature_of(merge, view));
		add_ranks(&out, PART_RANKS, &merge->ranks, hostname);
		FOR_EACH (table, merge->tables)
			add_table(&out, table);
		FOR_EACH (each, merge->notes.all)
			add_note(&out, each);
		add(&out, PART_END, NULL, 0, "");
	}
	return summary_file_write(job, ranks, &out);
}

/* Reading */

struct reader {
	struct merge *merge;
	const char *signature;
	ARRAY(uint64_t) padded; /* room for a row that was stored with fewer cells */
	ARRAY(struct bin) bins; /* and for those of a distribution */
	struct table *table;
	struct row *row;
	struct note note; /* as far as its records have come */
	size_t subjects;
};

static bool take_known(struct file_content *records, struct summary_record *record)
{
	while (summary_file_take(records, record))
		if (record->kind < PART_KIND_END)
			return true;
	return false;
}

static bool are_new_ranks(const struct summary_record *record, const struct merge *merge)
{
	for (size_t i = 0; i < record->count; i++)
		if (record->numbers[i] >= MAX_RANKS ||
		    rank_set_has(&merge->ranks, (uint32_t)record->numbers[i]))
			return false;
	return record->count;
}

static bool fits(const struct reader *reader, const struct summary_record *record,
		 enum part previous)
{
	bool is_after_row = previous == PART_ROW || previous == PART_ERROR;

	if (previous < PART_RANKS && record->kind != previous + 1)
		return false;
	switch (record->kind) {
	case PART_START:
		return !previous && record->count >= START_WORDS_OF_FORMAT_1 &&
		       format_is_readable(record->numbers[0]) &&
		       !strcmp(record->text, reader->signature);
	case PART_RANKS:
		return previous == PART_START && are_new_ranks(record, reader->merge);
	case PART_TABLE:
		return record->count > HEADING_WORDS && kind_numbered(record->numbers[0]);
	case PART_ROW:
		return (previous == PART_TABLE || previous == PART_DISTRIBUTION || is_after_row) &&
		       record->count;
	case PART_DISTRIBUTION:
		return (previous == PART_TABLE || is_after_row) && record->count > TIMES_BINS;
	case PART_ERROR:
		return is_after_row && record->count >= ERROR_WORDS;
	case PART_DEVICE_MODEL:
		return record->count;
	case PART_NOTE:
		return are_new_ranks(record, reader->merge);
	case PART_NOTE_SUBJECT:
		return record->count >= SUBJECT_WORDS;
	default:
		return record->kind;
	}
}

static bool is_usable(const struct reader *reader, struct file_content records)
{
	struct summary_record record = { 0 };

	for (enum part previous = 0; previous != PART_END; previous = record.kind)
		if (!take_known(&records, &record) || !fits(reader, &record, previous))
			return false;
	return true;
}

static uint64_t *padded(struct reader *reader, const uint64_t *numbers, size_t count, size_t wanted)
{
	while (reader->padded.count < wanted)
		ARRAY_APPEND(reader->padded, 0);
	for (size_t i = 0; i < wanted; i++)
		reader->padded.items[i] = i < count ? numbers[i] : 0;
	return reader->padded.items;
}

static void read_start(struct reader *reader, const struct summary_record *record)
{
	struct stored_start *start =
		(void *)padded(reader, record->numbers, record->count, WORDS_OF(*start));

	if (record->count == START_WORDS_OF_FORMAT_1)
		start->totals.recorded_ns = start->totals.wall_ns;
	merge_totals(reader->merge, &start->totals);
}

static void read_table(struct reader *reader, const struct summary_record *record)
{
	const struct stored_heading *heading = (const void *)record->numbers;
	const struct table_kind *kind = kind_numbered(heading->kind);

	reader->table = merge_table(
		reader->merge,
		&(struct table){
			.kind = kind,
			.total.cells = padded(reader, record->numbers + HEADING_WORDS,
					      record->count - HEADING_WORDS, kind->cell_count),
			.has_optional_columns = heading->has_optional_columns,
			.level = (int)heading->level,
			.backends = record->text,
			.processes = heading->processes,
			.threads = heading->threads,
			.devices = heading->devices,
			.subdevices = heading->subdevices,
		});
	reader->row = &reader->table->total;
}

static void read_row(struct reader *reader, const struct summary_record *record)
{
	const struct table_kind *kind = reader->table->kind;

	reader->row = table_row(reader->table, record->text);
	cells_merge(kind, reader->row->cells,
		    record->count < kind->cell_count
			    ? padded(reader, record->numbers, record->count, kind->cell_count)
			    : record->numbers);
}

static void read_device_model(struct reader *reader, const struct summary_record *record)
{
	const uint64_t heading[HEADING_WORDS] = { device_models_kind.number };

	read_table(reader, &(struct summary_record){ PART_TABLE, HEADING_WORDS, heading, "" });
	read_row(reader, record);
}

static void read_error(struct reader *reader, const struct summary_record *record)
{
	struct error error = { record->text, record->numbers[ERROR_CALLS],
			       record->numbers[ERROR_TIME] };

	errors_add(&reader->row->errors, error);
	errors_add(&reader->table->total.errors, error);
}

static void read_distribution(struct reader *reader, const struct summary_record *record)
{
	size_t count = record->count - TIMES_BINS;

	while (reader->bins.count < count)
		ARRAY_APPEND(reader->bins, (struct bin){ 0, 0 });
	for (size_t i = 0; i < count; i++)
		reader->bins.items[i] = bin_unpack(record->numbers[TIMES_BINS + i]);

	struct distribution read = { .count = record->numbers[TIMES_COUNT],
				     .first = record->numbers[TIMES_FIRST],
				     .bins = { reader->bins.items, count } };

	memcpy(&read.squares, &record->numbers[TIMES_SQUARES], sizeof(read.squares));
	distribution_merge(&reader->row->distribution, &read);
}

static void read_subject(struct reader *reader, const struct summary_record *record)
{
	if (reader->subjects < MAX_SUBJECTS)
		reader->note.subjects[reader->subjects++] =
			(struct subject){ (enum unit)record->numbers[SUBJECT_UNIT],
					  record->numbers[SUBJECT_NUMBER],
					  record->numbers[SUBJECT_HAS_TEXT] ? record->text : NULL };
}

static void read_ranks(struct rank_set *set, const struct summary_record *record)
{
	for (size_t i = 0; set && i < record->count; i++)
		rank_set_add(set, (uint32_t)record->numbers[i]);
}

static void forget_note(struct reader *reader)
{
	reader->note = (struct note){ .wording = NOTE_STORED_SENTENCE };
	reader->subjects = 0;
}

static void read_note(struct reader *reader, const struct summary_record *record)
{
	if (reader->note.wording == NOTE_STORED_SENTENCE)
		reader->note.subjects[0] = TEXT(record->text);
	read_ranks(merge_note(reader->merge, &reader->note), record);
	forget_note(reader);
}

static void read_record(struct reader *reader, const struct summary_record *record)
{
	switch (record->kind) {
	case PART_START:
		read_start(reader, record);
		break;
	case PART_RANKS:
		merge_host(reader->merge, record->text);
		read_ranks(&reader->merge->ranks, record);
		break;
	case PART_TABLE:
		read_table(reader, record);
		break;
	case PART_ROW:
		read_row(reader, record);
		break;
	case PART_ERROR:
		read_error(reader, record);
		break;
	case PART_DISTRIBUTION:
		read_distribution(reader, record);
		break;
	case PART_DEVICE_MODEL:
		read_device_model(reader, record);
		break;
	case PART_NOTE_CODE:
		reader->note.own_code = record->text;
		break;
	case PART_NOTE_WORDING:
		reader->note.wording = wording_named(record->text);
		break;
	case PART_NOTE_SUBJECT:
		read_subject(reader, record);
		break;
	default:
		read_note(reader, record);
	}
}

static void read_summary(struct file_content records, void *context)
{
	struct reader *reader = context;
	struct summary_record record;

	if (!is_usable(reader, records))
		return;
	forget_note(reader);
	while (take_known(&records, &record) && record.kind != PART_END)
		read_record(reader, &record);
}

void summaries_read(const struct job *job, struct merge *merge, const struct view *view)
{
	summary_files_visit(job, read_summary,
			    &(struct reader){ merge, .signature = signature_of(merge, view) });
}
