/* For calls.c: in place of a call, a launch from 16 frames deep;
 * with BENCH_BUSY, arithmetic at that depth. */
#include "benchmarks/api.h"
#include "integration_tests/opencl/setup.h"
#include "integration_tests/stacks/support.h"

/* With the launch's own, calls.c's and the C library's two, that makes 16. */
#ifndef DEPTH
#define DEPTH 11
#endif

static struct opencl cl;
static bool is_busy;

void api_prepare_calls(void)
{
	is_busy = getenv("BENCH_BUSY");
	if (!is_busy)
		cl = open_with_kernel(0);
}

static OWN_FRAME void work(long count)
{
	if (is_busy) {
		spin(count);
		return;
	}
	for (long i = 1; i <= count; i++) {
		launch(cl.queue, cl.kernel, NULL);
		if (i % 100 == 0)
			CHECK(clFinish(cl.queue));
	}
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static OWN_FRAME void descend(int depth, long count)
{
	if (depth > 1)
		descend(depth - 1, count);
	else
		work(count);
	STAY();
}

void api_make_cheapest_calls(long count)
{
	descend(DEPTH, count);
	STAY();
}
