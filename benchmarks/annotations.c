/* For calls.c: in place of a call, the BENCH_ANNOTATION "range",
 * one of "each" kind in turn, or none. */
#include <stdlib.h>
#include <string.h>

#include "benchmarks/api.h"
#include "headers/thapi.h"

/* They are called through pointers, so that no test for the tracer moves out of the loop. */
static void (*volatile annotate[4])(long step);

static void nothing(long step)
{
	(void)step;
}

static void push(long step)
{
	(void)step;
	thapi_range_push("solve the system");
}

static void mark(long step)
{
	(void)step;
	thapi_mark("converged");
}

static void print(long step)
{
	thapi_print(step, (double)step / 2, "text");
}

static void pop(long step)
{
	(void)step;
	thapi_range_pop();
}

static void range(long step)
{
	push(step);
	pop(step);
}

void api_prepare_calls(void)
{
	static void (*const each[])(long) = { push, mark, print, pop };
	const char *kind = getenv("BENCH_ANNOTATION");

	for (int i = 0; i < 4; i++)
		annotate[i] = !kind ? nothing : !strcmp(kind, "range") ? range : each[i];
}

void api_make_cheapest_calls(long count)
{
	for (long step = 0; step < count; step += 4) {
		annotate[0](step);
		annotate[1](step);
		annotate[2](step);
		annotate[3](step);
	}
}
