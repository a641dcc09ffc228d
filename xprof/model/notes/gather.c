#include "xprof/model/notes/gather.h"

#include <string.h>

#include "xprof/base/display.h"

static void note_samples(struct notes *notes, const struct description *description)
{
	const struct sample_counts *samples = &description->samples;

	if (description->sample_hz && !description->ended)
		note(notes, NOTE_SAMPLES_PENDING);
	else if (description->sample_hz && !samples->taken && !samples->lost)
		note(notes, NOTE_NO_SAMPLES);
	if (samples->lost)
		note(notes, NOTE_LOST_SAMPLES, NUMBER(samples->lost));
	if (samples->was_throttled)
		note(notes, NOTE_THROTTLED_SAMPLES);
	if (samples->missed_switches)
		note(notes, NOTE_MISSED_SWITCHES);
}

static void note_unreadable_code(struct notes *notes, const struct stacks *stacks)
{
	struct index known = { .value_size = sizeof(bool) };
	const char *first = NULL;
	uint64_t count = 0;

	FOR_EACH (frame, stacks->frames) {
		bool *is_known = index_get(&known, TEXT_KEY((*frame)->library));

		if ((*frame)->is_unreadable && !*is_known) {
			*is_known = true;
			first = count++ ? first : (*frame)->library;
		}
	}
	if (first)
		note(notes, NOTE_UNREADABLE_CODE, NUMBER(count), TEXT(display_name(first, -1)));
}

/* Every process has its own gaps. */
static bool is_first_of_its_name(const struct run *run, const struct gap *gap)
{
	const struct gap *first = run->gaps.items;

	while (first->kind != gap->kind || strcmp(first->function, gap->function) != 0)
		first++;
	return first == gap;
}

static void note_untraced_functions(struct notes *notes, const struct run *run)
{
	static const enum wording wordings[] = {
		[GAP_OTHER_REVISION] = NOTE_OTHER_REVISION,
		[GAP_TOO_MANY_COPIES] = NOTE_TOO_MANY_COPIES,
		[GAP_TOO_MANY_CALLBACKS] = NOTE_TOO_MANY_CALLBACKS,
		[GAP_OTHER_NAMESPACE] = NOTE_OTHER_NAMESPACE,
		[GAP_UNKNOWN_FUNCTION] = NOTE_NOT_IN_HEADERS,
	};

	for (enum gap_kind kind = GAP_OTHER_REVISION; kind <= GAP_UNKNOWN_FUNCTION; kind++) {
		const char *names = NULL;

		FOR_EACH (gap, run->gaps)
			if (gap->kind == kind && is_first_of_its_name(run, gap))
				names = join_text(names, ", ", gap->function);
		if (names)
			note(notes, wordings[kind], TEXT(names));
	}
}

static void note_unknown_calls(struct notes *notes, const struct run *run)
{
	struct index totals = { .value_size = sizeof(uint64_t) };
	const char *names = NULL;

	FOR_EACH (gap, run->gaps)
		*(uint64_t *)index_get(&totals, TEXT_KEY(gap->function)) += gap->calls;
	FOR_EACH (gap, run->gaps) {
		uint64_t *calls = index_get(&totals, TEXT_KEY(gap->function));

		if (*calls)
			names = join_text(names, ", ",
					  format_text("%s (%s)", gap->function,
						      display_count(*calls, "call", "calls")));
		*calls = 0;
	}
	if (names)
		note(notes, NOTE_ONLY_COUNTED, TEXT(names));
}

static void note_remarks(struct notes *notes, const struct run *run)
{
	FOR_EACH (gap, run->gaps)
		if ((gap->kind == GAP_REMARK || gap->kind == GAP_LIMIT) &&
		    is_first_of_its_name(run, gap))
			note(notes,
			     gap->kind == GAP_REMARK ? NOTE_BACKEND_REMARK : NOTE_BACKEND_LIMIT,
			     TEXT(gap->function));
}

/* A caveat's first word is its code. */
static void note_caveats(struct notes *notes, const struct run *run)
{
	FOR_EACH (gap, run->gaps) {
		const char *space = strchr(gap->function, ' ');
		enum wording wording =
			gap->kind == GAP_CAVEAT ? NOTE_BACKEND_REMARK : NOTE_BACKEND_LIMIT;

		if ((gap->kind == GAP_CAVEAT || gap->kind == GAP_CAVEAT_LOSS) && space &&
		    is_first_of_its_name(run, gap))
			note(notes, wording, TEXT(space + 1))->own_code =
				copy_text(gap->function, (size_t)(space - gap->function));
	}
}

struct notes notes_gather(const struct run *run, const struct tally *tally)
{
	struct notes notes = { .complete = true };

	notes_on_processes(&notes, run);
	notes_on_losses(&notes, run, tally);
	note_samples(&notes, &run->description);
	notes_on_sensors(&notes, run);
	note_unreadable_code(&notes, run->stacks);
	note_untraced_functions(&notes, run);
	note_unknown_calls(&notes, run);
	note_remarks(&notes, run);
	note_caveats(&notes, run);
	notes_on_scope(&notes, run, tally);
	return notes;
}
