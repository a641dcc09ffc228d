#include "xprof/model/tables/hottest.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "xprof/model/tables/tally.h"
#include "xprof/render/display.h"
#include "xprof/render/grid.h"

#define FUNCTIONS_SHOWN 20

struct counted {
	size_t place;		     /* from 1 */
	const struct stack *last_in; /* so that recursion counts once */
};

static int by_falling_samples(const void *left, const void *right)
{
	const struct hot_function *a = left;
	const struct hot_function *b = right;

	if (a->samples != b->samples)
		return COMPARE(b->samples, a->samples);
	return a->with_callees != b->with_callees ? COMPARE(b->with_callees, a->with_callees)
						  : strcmp(a->name, b->name);
}

static struct hot_function *count_inside(struct hottest *hottest, struct index *known,
					 const struct stack *stack, const char *name)
{
	struct counted *counted = index_get(known, &(struct index_key){ .text = name });

	if (!counted->place || !hottest->functions.items) {
		ARRAY_APPEND(hottest->functions,
			     (struct hot_function){ .name = tally_row_name(name) });
		counted->place = hottest->functions.count;
	}

	struct hot_function *function = &hottest->functions.items[counted->place - 1];

	function->with_callees += counted->last_in == stack ? 0 : stack->samples;
	counted->last_in = stack;
	return function;
}

/* Nothing tells where a stripped function starts, so a library's are one row. */
static const char **row_names_of(const struct stacks *stacks)
{
	const char **names = allocate(stacks->frames.count * sizeof(const char *));

	FOR_EACH (frame, stacks->frames)
		names[(*frame)->number] =
			(*frame)->is_stripped
				? format_text("%s (%s)", basename((*frame)->library),
					      (*frame)->is_unreadable ? "unreadable" : "stripped")
				: (*frame)->function;
	return names;
}

struct hottest hottest_gather(const struct run *run)
{
	struct hottest hottest = { .period_ns = description_sample_period_ns(&run->description) };
	struct index known = { .value_size = sizeof(struct counted) };
	const char **names = row_names_of(run->stacks);

	FOR_EACH (each, run->stacks->all) {
		const struct stack *stack = *each;
		struct hot_function *innermost = NULL;

		if (!stack->samples)
			continue;
		FOR_EACH (frame, stack->frames)
			if (!(*frame)->is_inlined)
				innermost = count_inside(&hottest, &known, stack,
							 names[(*frame)->number]);
		if (!innermost)
			innermost = count_inside(&hottest, &known, stack, "(other stacks)");
		innermost->samples += stack->samples;
		hottest.samples += stack->samples;
	}
	if (hottest.functions.count)
		qsort(hottest.functions.items, hottest.functions.count,
		      sizeof(*hottest.functions.items), by_falling_samples);
	return hottest;
}

static void add_line(struct grid *grid, const struct hottest *hottest, const char *name,
		     uint64_t samples, const char *with_callees)
{
	grid_add(grid,
		 (const char *[]){ name, display_time((double)samples * (double)hottest->period_ns),
				   display_share((double)samples, (double)hottest->samples),
				   format_text("%" PRIu64, samples), with_callees });
}

void hottest_print(const struct hottest *hottest, const struct run *run, long max_name_size,
		   FILE *stream)
{
	struct grid grid = { .columns = 5 };
	uint64_t rest = hottest->samples;

	if (!hottest->samples)
		return;
	grid_add(&grid,
		 (const char *[]){ "Name", "Time", "Time(%)", "Samples", "With callees(%)" });
	for (size_t i = 0; i < FUNCTIONS_SHOWN && rest; i++) {
		const struct hot_function *function = &hottest->functions.items[i];

		add_line(&grid, hottest, display_name(function->name, max_name_size),
			 function->samples,
			 display_share((double)function->with_callees, (double)hottest->samples));
		rest -= function->samples;
	}
	if (rest)
		add_line(&grid, hottest, "(other functions)", rest, NULL);
	add_line(&grid, hottest, "Total", hottest->samples, NULL);
	fprintf(stream, "CPU samples | %u Hz | \n\n", run->description.sample_hz);
	grid_print(&grid, stream);
}
