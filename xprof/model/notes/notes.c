#include "xprof/model/notes/notes.h"

#include <inttypes.h>
#include <string.h>

#include "xprof/base/index.h"
#include "xprof/render/display.h"
#include "xprof/store/run/stacks.h"

void note(struct notes *notes, const char *code, const char *text)
{
	ARRAY_APPEND(notes->all, (struct note){ code, format_text("Note: %s.", text) });
}

void incomplete(struct notes *notes, const char *code, const char *reason)
{
	notes->complete = false;
	ARRAY_APPEND(notes->all, (struct note){ code, format_text("Incomplete: %s.", reason) });
}

void notes_shorten(struct notes *notes, size_t first, size_t limit)
{
	size_t count = notes->all.count - first;

	if (count > limit + 1) {
		notes->all.items[first + limit].line =
			format_text("... and %zu more like that.", count - limit);
		notes->all.count = first + limit + 1;
	}
}

const char *counted(uint64_t count, const char *one, const char *several)
{
	return format_text("%" PRIu64 " %s", count, count == 1 ? one : several);
}

static void note_samples(struct notes *notes, const struct description *description)
{
	const struct sample_counts *samples = &description->samples;

	if (description->sample_hz && !description->ended)
		note(notes, "samples-pending",
		     "the CPU's samples are stored only when the run ends");
	else if (description->sample_hz && !samples->taken && !samples->lost)
		note(notes, "no-samples", "no sample of the CPU fell while recording was on");
	if (samples->lost)
		incomplete(
			notes, "lost-samples",
			format_text(
				"%s lost, because iprof fell behind; lower --sample-cpu, or raise ulimit -l for larger buffers",
				counted(samples->lost, "CPU sample was", "CPU samples were")));
	if (samples->was_throttled)
		incomplete(
			notes, "throttled-samples",
			"the kernel throttled the CPU's samples; see kernel.perf_event_max_sample_rate");
	if (samples->missed_switches)
		incomplete(
			notes, "missed-switches",
			"the program switched too often for the CPU's samples to follow exactly");
}

static void note_unreadable_code(struct notes *notes, const struct stacks *stacks)
{
	struct index known = { .value_size = sizeof(bool) };
	const char *first = NULL;
	uint64_t count = 0;

	FOR_EACH (frame, stacks->frames) {
		bool *is_known =
			index_get(&known, &(struct index_key){ .text = (*frame)->library });

		if ((*frame)->is_unreadable && !*is_known) {
			*is_known = true;
			first = count++ ? first : (*frame)->library;
		}
	}
	if (first)
		note(notes, "unreadable-code",
		     format_text(
			     "stacks show offsets for %s that had changed or gone when the run ended, such as %s",
			     counted(count, "file", "files"), display_name(first, -1)));
}

static void note_gaps(struct notes *notes, const struct run *run)
{
	static const char *const reasons[] = {
		[GAP_OTHER_REVISION] =
			"not traced, since the runtime has another revision than iprof's headers",
		[GAP_TOO_MANY_COPIES] = "not traced everywhere, since too many libraries have them",
		[GAP_TOO_MANY_CALLBACKS] =
			"given too many different callbacks; calls from the later ones may be missing",
		[GAP_OTHER_NAMESPACE] = "not traced, since their library was opened by dlmopen",
		[GAP_UNKNOWN_FUNCTION] = "not traced, since iprof's headers lack them",
	};

	for (enum gap_kind kind = GAP_OTHER_REVISION; kind <= GAP_UNKNOWN_FUNCTION; kind++) {
		const char *names = "";

		FOR_EACH (gap, run->gaps)
			if (gap->kind == kind && !strstr(names, format_text(" %s,", gap->function)))
				names = format_text("%s %s,", names, gap->function);
		if (names[0])
			note(notes, "untraced-functions",
			     format_text("these functions were %s:%.*s", reasons[kind],
					 (int)strlen(names) - 1, names));
	}
}

static bool is_first_of_its_name(const struct run *run, const struct gap *gap)
{
	const struct gap *first = run->gaps.items;

	while (first->kind != gap->kind || strcmp(first->function, gap->function) != 0)
		first++;
	return first == gap;
}

static void note_unknown_calls(struct notes *notes, const struct run *run)
{
	struct index totals = { .value_size = sizeof(uint64_t) };
	const char *names = "";

	FOR_EACH (gap, run->gaps)
		*(uint64_t *)index_get(&totals, &(struct index_key){ .text = gap->function }) +=
			gap->calls;
	FOR_EACH (gap, run->gaps) {
		uint64_t *calls = index_get(&totals, &(struct index_key){ .text = gap->function });

		if (*calls)
			names = format_text("%s%s %s (%s)", names, names[0] ? "," : "",
					    gap->function, counted(*calls, "call", "calls"));
		*calls = 0;
	}
	if (names[0])
		note(notes, "unknown-functions",
		     format_text(
			     "these functions are newer than iprof's headers or not in them, so their calls were only counted:%s",
			     names));
}

static void note_remarks(struct notes *notes, const struct run *run)
{
	FOR_EACH (gap, run->gaps)
		if (gap->kind == GAP_REMARK && is_first_of_its_name(run, gap))
			note(notes, "remark", gap->function);
		else if (gap->kind == GAP_LIMIT && is_first_of_its_name(run, gap))
			incomplete(notes, "limit", gap->function);
}

static void note_caveats(struct notes *notes, const struct run *run)
{
	FOR_EACH (gap, run->gaps) {
		const char *space = strchr(gap->function, ' ');

		if ((gap->kind == GAP_CAVEAT || gap->kind == GAP_CAVEAT_LOSS) && space &&
		    is_first_of_its_name(run, gap))
			(gap->kind == GAP_CAVEAT ? note : incomplete)(
				notes, copy_text(gap->function, (size_t)(space - gap->function)),
				space + 1);
	}
}

struct notes notes_gather(const struct run *run, const struct tally *tally)
{
	struct notes notes = { .complete = true };

	notes_on_processes(&notes, run);
	notes_on_losses(&notes, run, tally);
	note_samples(&notes, &run->description);
	note_unreadable_code(&notes, run->stacks);
	note_gaps(&notes, run);
	note_unknown_calls(&notes, run);
	note_remarks(&notes, run);
	note_caveats(&notes, run);
	notes_on_scope(&notes, run, tally);
	return notes;
}
