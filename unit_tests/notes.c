/* Notes: their sentences, and how those of ranks merge. */
#include <string.h>

#include "unit_tests/unit.h"
#include "xprof/model/summary/merge.h"

#define NOTE(name, ...) (&(struct note){ .wording = (name), .subjects = { __VA_ARGS__ } })

static void add(struct merge *merge, uint32_t rank, struct note *note)
{
	merge_notes_of_rank(merge, &(struct notes){ .all = { note, 1 } }, rank);
}

static const char *lines_of(const struct merge *merge)
{
	struct notes notes = { 0 };
	const char *lines = "";

	merge_give_notes(merge, &notes);
	FOR_EACH (each, notes.all)
		lines = format_text("%s%s %s\n", lines, note_code(each), note_line(each));
	return lines;
}

TEST(a_count_agrees_with_its_words_and_a_part_without_its_subject_is_left_out)
{
	assert_string_equal(
		note_line(NOTE(NOTE_OUT_OF_MEMORY, NUMBER(1), ABSENT, TEXT("{why}"), ABSENT)),
		"Incomplete: 1 record was lost, because a process ran out of memory: {why}.");
	assert_string_equal(
		note_line(NOTE(NOTE_OUT_OF_MEMORY, NUMBER(2), NUMBER(7), ABSENT, ABSENT)),
		"Incomplete: 2 records were lost, because a process ran out of memory (first in process 7).");
	assert_string_equal(
		note_line(NOTE(NOTE_EXITED_IN_CALL, NUMBER(1), NUMBER(2), TEXT("f"),
			       AMOUNT(UNIT_NS, 1500), ABSENT)),
		"Note: process 1 exited while thread 2 was in f. That call had lasted 1.50us.");
}

TEST(every_wording_is_well_formed_and_found_by_its_name)
{
	for (enum wording wording = 0; wording < NOTE_STORED_SENTENCE; wording++) {
		assert_in_range(note_subject_count(NOTE(wording)), 0, MAX_SUBJECTS);
		assert_null(strpbrk(note_line(NOTE(wording)), "{|}[]"));
		assert_int_equal(wording_named(wording_name(wording)), wording);
	}
	assert_int_equal(wording_named("OF_A_LATER_RELEASE"), NOTE_STORED_SENTENCE);
}

TEST(only_an_incomplete_note_makes_a_run_incomplete)
{
	struct notes notes = { .complete = true };

	note(&notes, NOTE_NO_CALL);
	assert_true(notes.complete);
	note(&notes, NOTE_END_NOT_SEEN);
	assert_false(notes.complete);
}

TEST(notes_merge_by_code_and_subjects_and_come_in_the_order_of_their_ranks)
{
	struct merge merge = merge_start((backend_list){ 0 });
	struct note *caveat = NOTE(NOTE_BACKEND_REMARK, TEXT("slow"));

	caveat->own_code = "own";
	add(&merge, 5, NOTE(NOTE_EXIT_STATUS, NUMBER(1)));
	add(&merge, 2, NOTE(NOTE_EXIT_STATUS, NUMBER(3)));
	add(&merge, 4, NOTE(NOTE_EXIT_STATUS, NUMBER(1)));
	add(&merge, 2, NOTE(NOTE_BACKEND_REMARK, TEXT("slow")));
	add(&merge, 9, caveat);
	assert_string_equal(
		lines_of(&merge),
		"exit-status Note: rank 2: the application exited with status 3.\n"
		"remark Note: rank 2: slow.\n"
		"exit-status Note: each of ranks 4-5: the application exited with status 1.\n"
		"own Note: rank 9: slow.\n");
}

TEST(a_stored_sentence_merges_with_a_note_that_reads_the_same)
{
	struct merge merge = merge_start((backend_list){ 0 });

	add(&merge, 0, NOTE(NOTE_STORED_SENTENCE, TEXT("Note: no traced call was made.")));
	add(&merge, 1, NOTE(NOTE_NO_CALL));
	assert_string_equal(lines_of(&merge),
			    "other Note: each of ranks 0-1: no traced call was made.\n");
}

TEST(a_merged_note_outlives_its_subjects)
{
	struct merge merge = merge_start((backend_list){ 0 });
	char text[] = "before";

	add(&merge, 0, NOTE(NOTE_BACKEND_REMARK, TEXT(text)));
	text[0] = '\0';
	assert_string_equal(lines_of(&merge), "remark Note: rank 0: before.\n");
}

TEST(too_many_notes_are_counted)
{
	struct merge merge = merge_start((backend_list){ 0 });
	struct notes notes = { 0 };

	for (uint32_t rank = 0; rank < 100; rank++) {
		add(&merge, rank, NOTE(NOTE_ABRUPT_END, NUMBER(rank)));
		note(&notes, NOTE_ABRUPT_END, NUMBER(rank));
	}
	assert_non_null(strstr(lines_of(&merge), "more-notes Note: 60 more notes are not shown"));
	notes_shorten(&notes, 5, 10);
	assert_int_equal(notes.all.count, 16);
	assert_string_equal(note_line(&notes.all.items[15]), "... and 85 more like that.");
	assert_string_equal(note_code(&notes.all.items[15]), "abrupt-end");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(
			a_count_agrees_with_its_words_and_a_part_without_its_subject_is_left_out),
		cmocka_unit_test(every_wording_is_well_formed_and_found_by_its_name),
		cmocka_unit_test(only_an_incomplete_note_makes_a_run_incomplete),
		cmocka_unit_test(
			notes_merge_by_code_and_subjects_and_come_in_the_order_of_their_ranks),
		cmocka_unit_test(a_stored_sentence_merges_with_a_note_that_reads_the_same),
		cmocka_unit_test(a_merged_note_outlives_its_subjects),
		cmocka_unit_test(too_many_notes_are_counted),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
