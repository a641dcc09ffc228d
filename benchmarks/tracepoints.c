/* What a call through LTTng is compared with: a pair of tracepoints, and no call between them. */
#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_DEFINE
#include "benchmarks/tracepoints.h"

#include "benchmarks/api.h"

void api_prepare_calls(void)
{
}

void api_make_cheapest_calls(long count)
{
	const uint64_t size = 0;

	for (long i = 0; i < count; i++) {
		lttng_ust_tracepoint(bare, entry, (uint64_t)i, &size);
		lttng_ust_tracepoint(bare, exit, (uint64_t)i, &size);
	}
}
