#include "xprof/model/tables/callers.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "xprof/render/display.h"
#include "xprof/render/grid.h"

#define ROWS_SHOWN 5
#define CALLERS_SHOWN 5
#define FRAMES_SHOWN 3

static int by_falling_share(const void *left, const void *right)
{
	const struct caller_share *a = left;
	const struct caller_share *b = right;

	return a->total != b->total ? COMPARE(b->total, a->total)
				    : COMPARE(a->stack->id, b->stack->id);
}

static int by_section_and_falling_total(const void *left, const void *right)
{
	const struct row_callers *a = left;
	const struct row_callers *b = right;

	if (a->section != b->section)
		return COMPARE(a->section, b->section);
	return a->total != b->total ? COMPARE(b->total, a->total) : strcmp(a->name, b->name);
}

/* `places` has the position of each key's share, from 1. */
static void add_share(struct row_callers *row, struct index *places, const struct index_key *key,
		      struct caller_share added)
{
	size_t *place = index_get(places, key);

	if (!*place || !row->shares.items) {
		ARRAY_APPEND(row->shares, (struct caller_share){ .stack = added.stack });
		*place = row->shares.count;
	}
	row->shares.items[*place - 1].calls += added.calls;
	row->shares.items[*place - 1].total += added.total;
	row->total += added.total;
}

static void sort_shares(struct row_callers *row)
{
	if (row->shares.count)
		qsort(row->shares.items, row->shares.count, sizeof(*row->shares.items),
		      by_falling_share);
}

callers_list callers_gather(const struct run *run, backend_list shown)
{
	struct index row_places = { .value_size = sizeof(size_t) };
	struct index share_places = { .value_size = sizeof(size_t) };
	callers_list rows = { 0 };

	FOR_EACH (caller, run->callers) {
		if (!backends_find(shown, caller->backend) || !caller->calls)
			continue;

		size_t *place = index_get(&row_places,
					  &(struct index_key){ { caller->section }, caller->name });

		if (!*place || !rows.items) {
			ARRAY_APPEND(rows,
				     (struct row_callers){ .section = caller->section,
							   .name = tally_row_name(caller->name) });
			*place = rows.count;
		}
		add_share(&rows.items[*place - 1], &share_places,
			  &(struct index_key){ { *place, caller->stack }, NULL },
			  (struct caller_share){ stacks_find(run->stacks, caller->stack),
						 caller->calls, caller->total });
	}
	FOR_EACH (row, rows)
		sort_shares(row);
	if (rows.count)
		qsort(rows.items, rows.count, sizeof(*rows.items), by_section_and_falling_total);
	return rows;
}

static bool is_in_system_library(const struct frame *frame)
{
	return !strncmp(frame->library, "/usr/lib", strlen("/usr/lib")) ||
	       !strncmp(frame->library, "/lib", strlen("/lib"));
}

/* Not a library's header, nor the stub that nvcc writes for a launch. */
static bool has_own_line(const struct frame *frame)
{
	return frame->file[0] && !is_in_system_library(frame) &&
	       !strstr(frame->file, "/include/") && !strstr(frame->file, ".stub.c");
}

static bool is_outside_system(const struct frame *frame)
{
	return !is_in_system_library(frame) && strcmp(frame->function, "_start") != 0;
}

static bool is_any(const struct frame *frame)
{
	return frame;
}

const char *callers_summary(const struct stack *stack, long max_name_size)
{
	static bool (*const choices[])(const struct frame *) = { has_own_line, is_outside_system,
								 is_any };
	const char *text = NULL;

	for (size_t choice = 0; !text && choice < COUNT_OF(choices); choice++)
		for (size_t i = stack->frames.count, shown = 0; i-- > 0 && shown < FRAMES_SHOWN;) {
			struct frame frame = *stack->frames.items[i];

			if (!choices[choice](&frame))
				continue;
			frame.function = display_name(frame.function, max_name_size);
			frame.file = display_name(frame.file, -1);
			text = text ? format_text("%s < %s", text, frame_text(&frame))
				    : frame_text(&frame);
			shown++;
		}
	return text ? text : "(other stacks)";
}

/* Stacks that differ only in frames that are not shown are one line. */
static struct row_callers summarised(const struct row_callers *row)
{
	struct index places = { .value_size = sizeof(size_t) };
	struct row_callers merged = { .name = row->name };

	FOR_EACH (share, row->shares)
		add_share(&merged, &places,
			  &(struct index_key){ .text = callers_summary(share->stack, -1) }, *share);
	sort_shares(&merged);
	return merged;
}

static void add_lines(struct grid *grid, const struct row_callers *whole, long max_name_size)
{
	struct row_callers row = summarised(whole);

	for (size_t i = 0; i < row.shares.count; i++) {
		struct caller_share share = row.shares.items[i];
		const char *text = callers_summary(share.stack, max_name_size);

		if (i == CALLERS_SHOWN && row.shares.count > i + 1) {
			text = format_text("(%zu more)", row.shares.count - i);
			while (++i < row.shares.count) {
				share.calls += row.shares.items[i].calls;
				share.total += row.shares.items[i].total;
			}
		}
		grid_add(grid,
			 (const char *[]){ i ? "" : display_name(row.name, max_name_size),
					   display_time((double)share.total),
					   display_share((double)share.total, (double)row.total),
					   format_text("%" PRIu64, share.calls), text });
	}
}

void callers_print(callers_list rows, long max_name_size, FILE *stream)
{
	for (enum section section = SECTION_HOST; section <= SECTION_DEVICE; section++) {
		struct grid grid = { .columns = 5, .ends_with_text = true };
		size_t shown = 0;

		grid_add(&grid, (const char *[]){ "Name", "Time", "Time(%)", "Calls", "Caller" });
		FOR_EACH (row, rows)
			if (row->section == section && shown++ < ROWS_SHOWN)
				add_lines(&grid, row, max_name_size);
		if (!shown)
			continue;
		fprintf(stream, "Callers of the costliest %s | \n\n",
			section == SECTION_HOST ? "submissions and waits" : "device work");
		grid_print(&grid, stream);
	}
}
