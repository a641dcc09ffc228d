/* For calls.c: in place of a call, the BENCH_ANNOTATION "range", one of "each" kind in turn, or
 * none. */
#include <stdlib.h>
#include <string.h>

#include "benchmarks/api.h"
#include "headers/thapi.h"

/* They are called through a pointer, so that no test for the tracer moves out of the loop. */
static void (*volatile annotate)(long step);
static long per_step = 1;

static void nothing(long step)
{
	(void)step;
}

static void range(long step)
{
	(void)step;
	thapi_range_push("solve the system");
	thapi_range_pop();
}

static void each_kind(long step)
{
	thapi_range_push("solve the system");
	thapi_mark("converged");
	thapi_print(step, (double)step / 2, "text");
	thapi_range_pop();
}

void api_prepare_calls(void)
{
	const char *kind = getenv("BENCH_ANNOTATION");

	annotate = !kind ? nothing : !strcmp(kind, "range") ? range : each_kind;
	per_step = annotate == each_kind ? 4 : 1;
}

void api_make_cheapest_calls(long count)
{
	for (long step = 0; step < count; step += per_step)
		annotate(step);
}
