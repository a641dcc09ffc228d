/* For the Level Zero test driver. */
#include "benchmarks/api.h"
#include "integration_tests/ze/setup.h"

static ze_kernel_handle_t kernels[2];
static ze_command_list_handle_t list;
static ze_event_handle_t events[MAX_BATCH];

void api_prepare_calls(void)
{
	open_device();
}

void api_make_cheapest_calls(long count)
{
	ze_api_version_t version;

	for (long i = 0; i < count; i++)
		zeDriverGetApiVersion(ze.driver, &version);
}

void api_prepare_launches(bool timed)
{
	open_device();
	kernels[0] = kernel("even");
	kernels[1] = kernel("odd");
	list = immediate_list(QUEUE_IN_ORDER);
	for (long i = 0; i < MAX_BATCH; i++)
		events[i] = timed ? event_with(TIMESTAMPS, NULL) : new_event();
}

/* The last launch has an event in any case, to wait for. */
void api_launch_and_wait(long batch, bool timed)
{
	static unsigned launches;

	for (long i = 0; i < batch; i++)
		launch(list, kernels[launches++ % 2], 1,
		       timed || i == batch - 1 ? events[i] : NULL);
	wait_for(events[batch - 1]);
	for (long i = timed ? 0 : batch - 1; i < batch; i++) {
		if (timed)
			times_of(events[i]);
		CHECK(zeEventHostReset(events[i]));
	}
}
