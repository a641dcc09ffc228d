#include "xprof/model/notes/notes.h"

#include <string.h>

#include "xprof/base/display.h"

enum label { UNLABELLED, REMARK, INCOMPLETE };

static const struct {
	const char *name;
	enum label label;
	const char *code;
	const char *words;
} wordings[] = {
#define WORDING(name, label, code, words) { #name, label, code, words },
#include "xprof/model/notes/wordings.def"
};

const char *wording_name(enum wording wording)
{
	return wordings[wording].name;
}

enum wording wording_named(const char *name)
{
	for (enum wording wording = 0; wording < COUNT_OF(wordings); wording++)
		if (!strcmp(wordings[wording].name, name))
			return wording;
	return NOTE_STORED_SENTENCE;
}

const char *note_code(const struct note *note)
{
	return note->own_code ? note->own_code : wordings[note->wording].code;
}

size_t note_subject_count(const struct note *note)
{
	size_t count = 0;

	for (const char *at = wordings[note->wording].words; *at; at++)
		count += *at == '{';
	return count;
}

/* `forms` is what the braces hold. NULL for an absent subject. */
static const char *subject_text(const struct subject *subject, char *forms)
{
	const char *one = strsep(&forms, "|");

	if (subject->unit == UNIT_TEXT)
		return subject->text;
	return forms ? display_count(subject->number, one, forms)
		     : unit_display(subject->unit, subject->number, 1);
}

static const char *filled(const char *words, const struct subject *subject)
{
	const char *text = "";
	const char *before_bracket = "";
	bool lacks_subject = false;

	while (*words) {
		size_t length = strcspn(words, "{[]");
		const char *added = "";

		if (length) {
			added = copy_text(words, length);
		} else if (*words == '{') {
			length = strcspn(words, "}") + 1;
			added = subject_text(subject++, copy_text(words + 1, length - 2));
			lacks_subject |= !added;
		} else if (*words == '[') {
			before_bracket = text;
			lacks_subject = false;
		} else if (lacks_subject) {
			text = before_bracket;
		}
		text = format_text("%s%s", text, added ? added : "");
		words += length ? length : 1;
	}
	return text;
}

const char *note_words(const struct note *note)
{
	return filled(wordings[note->wording].words, note->subjects);
}

const char *note_sentence(const struct note *note)
{
	if (note->wording == NOTE_STORED_SENTENCE)
		return note->subjects[0].text;

	enum label label = wordings[note->wording].label;
	const char *text = note_words(note);

	return label == UNLABELLED
		       ? text
		       : format_text("%s: %s.", label == REMARK ? "Note" : "Incomplete", text);
}

const char *note_line(const struct note *note)
{
	const char *sentence = note_sentence(note);
	const char *colon = strstr(sentence, ": ");
	int label = colon ? (int)(colon + strlen(": ") - sentence) : 0;

	if (!note->ranks.count)
		return sentence;
	return format_text("%.*s%s%s: %s", label, sentence, note->ranks.count > 1 ? "each of " : "",
			   rank_set_text(&note->ranks), sentence + label);
}

struct note *notes_add(struct notes *notes, const struct note *note)
{
	notes->complete &= wordings[note->wording].label != INCOMPLETE;
	ARRAY_APPEND(notes->all, *note);
	return &notes->all.items[notes->all.count - 1];
}

void notes_shorten(struct notes *notes, size_t first, size_t limit)
{
	size_t count = notes->all.count - first;

	if (count > limit + 1) {
		struct note *rest = &notes->all.items[first + limit];

		*rest = (struct note){ NOTE_MORE_LIKE_THAT,
				       { NUMBER(count - limit) },
				       .own_code = note_code(rest) };
		notes->all.count = first + limit + 1;
	}
}

static bool is_same_subject(const struct subject *a, const struct subject *b)
{
	return a->unit == b->unit && a->number == b->number &&
	       (a->text && b->text ? !strcmp(a->text, b->text) : a->text == b->text);
}

static bool is_same_note(const struct note *a, const struct note *b)
{
	/* Its sentence is all that is known of a stored one. */
	if (a->wording == NOTE_STORED_SENTENCE || b->wording == NOTE_STORED_SENTENCE)
		return !strcmp(note_sentence(a), note_sentence(b));
	if (a->wording != b->wording || strcmp(note_code(a), note_code(b)) != 0)
		return false;
	for (size_t i = 0; i < MAX_SUBJECTS; i++)
		if (!is_same_subject(&a->subjects[i], &b->subjects[i]))
			return false;
	return true;
}

struct rank_set *notes_merge(struct notes *sum, const struct note *note, size_t limit)
{
	FOR_EACH (each, sum->all)
		if (is_same_note(each, note))
			return &each->ranks;
	if (sum->all.count == limit)
		return NULL;

	struct note *copy = notes_add(sum, note);

	copy->own_code = keep_text(note_code(note));
	copy->ranks = (struct rank_set){ 0 };
	for (size_t i = 0; i < MAX_SUBJECTS; i++)
		if (note->subjects[i].text)
			copy->subjects[i].text = keep_text(note->subjects[i].text);
	return &copy->ranks;
}

void notes_add_by_rank(struct notes *notes, const struct notes *merged)
{
	size_t first = notes->all.count;

	FOR_EACH (each, merged->all) {
		struct note *place = notes_add(notes, each);

		for (; place > notes->all.items + first &&
		       rank_set_next(&place[-1].ranks, 0) > rank_set_next(&each->ranks, 0);
		     place--)
			*place = place[-1];
		*place = *each;
	}
}
