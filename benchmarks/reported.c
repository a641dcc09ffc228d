/*
 * For calls.c: in place of a call, what a runtime reports for one BENCH_REPORTED: an OpenMP
 * "region" or "copy", or a SYCL "wait" or "task". This plays the runtime, so only the tracer's work
 * is timed.
 */
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "backends/omp/ompt.h"
#include "backends/sycl/xpti.h"
#include "benchmarks/api.h"
#include "utils/base/compiler.h"

static void nothing(void)
{
}

static void *volatile callbacks[OMPT_CALLBACK_LIMIT];
static xpti_callback *volatile subscriber;
static void (*report)(int ends);

static int set_callback(int which, void *callback)
{
	callbacks[which] = callback;
	return 0;
}

static void *look_up(const char *name)
{
	return strcmp(name, "ompt_set_callback") ? NULL : (void *)set_callback;
}

EXPORTED int32_t xptiRegisterCallback(UNUSED uint8_t stream, UNUSED uint16_t notice,
				      xpti_callback *callback)
{
	subscriber = callback;
	return 0;
}

EXPORTED const void *xptiQueryPayload(UNUSED struct xpti_event *event)
{
	static const uintptr_t payload[] = { (uintptr_t) "Saxpy", 0, (uintptr_t) "saxpy.cpp", 42 };

	return payload;
}

/* A tally needs no more of these than that they exist. */
#define UNNEEDED(name) EXPORTED void name(void) __attribute__((alias("nothing")))
UNNEEDED(xptiRegisterStream);
UNNEEDED(xptiQueryMetadata);
UNNEEDED(xptiLookupString);
UNNEEDED(xptiLookupObject);

static void region(int ends)
{
	void (*callback)(int, int, int, void *, void *, void *, void *) =
		callbacks[OMPT_TARGET_EMI];

	if (callback)
		callback(OMPT_REGION_TARGET, OMPT_BEGIN + ends, 0, NULL, NULL, NULL, NULL);
}

static void copy(int ends)
{
	void (*callback)(int, void *, void *, void *, int, void *, int, void *, int, size_t,
			 void *) = callbacks[OMPT_DATA_OP_EMI];

	if (callback)
		callback(OMPT_BEGIN + ends, NULL, NULL, NULL, OMPT_TO_DEVICE, NULL, 1, NULL, 0, 8,
			 NULL);
}

static void wait(int ends)
{
	if (subscriber)
		subscriber(XPTI_WAIT + ends, NULL, NULL, 0, "queue.wait");
}

static void task(int ends)
{
	if (subscriber)
		subscriber(XPTI_TASK + ends, NULL, (struct xpti_event *)&report, 0, NULL);
}

void api_prepare_calls(void)
{
	const char *kind = getenv("BENCH_REPORTED") ?: "region";
	ompt_starter *start = dlsym(RTLD_DEFAULT, "ompt_start_tool");
	struct ompt_tool *tool = start ? start(202011, "benchmark") : NULL;
	void (*subscribe)(unsigned, unsigned, const char *, const char *) =
		dlsym(RTLD_DEFAULT, "xptiTraceInit");

	if (tool)
		tool->initialize(look_up, 1, &tool->data);
	if (subscribe)
		subscribe(1, 0, "1.0", "sycl");
	report = kind[0] == 'r' ? region : kind[0] == 'c' ? copy : kind[0] == 'w' ? wait : task;
}

void api_make_cheapest_calls(long count)
{
	for (long i = 0; i < count; i++) {
		report(false);
		report(true);
	}
}
