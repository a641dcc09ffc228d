/* What a reader must know before trusting the numbers. A note is a wording, its subjects, and in a
 * job its ranks; the sentence is made when it is printed. */
#pragma once

#include "xprof/base/rank_set.h"
#include "xprof/model/tables/table.h"

enum wording {
#define WORDING(name, label, code, words) NOTE_##name,
#include "xprof/model/notes/wordings.def"
};

struct subject {
	enum unit unit;
	uint64_t number;
	const char *text; /* with UNIT_TEXT; NULL if the subject is absent */
};

#define AMOUNT(its_unit, value) \
	((struct subject){ .unit = (its_unit), .number = (uint64_t)(value) })
#define NUMBER(value) AMOUNT(UNIT_COUNT, value)
#define TEXT(value) ((struct subject){ .unit = UNIT_TEXT, .text = (value) })
#define ABSENT TEXT(NULL)

#define MAX_SUBJECTS 6

struct note {
	enum wording wording;
	struct subject subjects[MAX_SUBJECTS];
	const char *own_code; /* NULL for the wording's */
	struct rank_set ranks;
};

struct notes {
	bool complete;
	ARRAY(struct note) all;
};

/* note(notes, NOTE_SIGNAL, NUMBER(9), TEXT("Killed")) returns the note. Texts are not copied. */
#define note(notes, name, ...) \
	notes_add(notes, &(struct note){ .wording = (name), .subjects = { __VA_ARGS__ } })
struct note *notes_add(struct notes *notes, const struct note *note);

/* Of the notes from `first` on, keeps about `limit`, and says how many more there are. */
void notes_shorten(struct notes *notes, size_t first, size_t limit);
/* Returns the ranks of the equal note, for the caller to add to. If there is none, a copy is added
 * with no ranks; or if there are `limit` notes already, NULL is returned. */
struct rank_set *notes_merge(struct notes *sum, const struct note *note, size_t limit);
/* By their lowest ranks; ties keep their order. */
void notes_add_by_rank(struct notes *notes, const struct notes *merged);

const char *note_code(const struct note *note);
/* "the application exited with status 3" */
const char *note_words(const struct note *note);
/* "Note: the application exited with status 3." */
const char *note_sentence(const struct note *note);
/* "Note: each of ranks 0-3: the application exited with status 3." */
const char *note_line(const struct note *note);
size_t note_subject_count(const struct note *note);

const char *wording_name(enum wording wording);
/* NOTE_STORED_SENTENCE if none has that name. */
enum wording wording_named(const char *name);
