/* Planted waste on work.h, for every backend: planted SCENARIO. */
#include <pthread.h>

#include "headers/thapi.h"
#include "integration_tests/work/work.h"

static void sleep_in(const char *range, unsigned ms)
{
	thapi_range_push(range);
	usleep(ms * 1000);
	thapi_range_pop();
}

static void launch_and_read(void)
{
	work_launch(PLAIN);
	work_to_host(WORK_BUFFER_SIZE);
	work_wait();
}

static void gap(void)
{
	launch_and_read();
	sleep_in(scenario_argument[0] ? scenario_argument : "read_input", 300);
	launch_and_read(); /* after the gap */
}

static void *gap_in_thread(void *unused)
{
	work_open();
	gap();
	return unused;
}

static void joined(void)
{
	pthread_t thread;

	thapi_range_push("waiting for the thread");
	REQUIRE(!pthread_create(&thread, NULL, gap_in_thread, NULL));
	REQUIRE(!pthread_join(thread, NULL));
	thapi_range_pop();
	sleep_in("write_output", 100);
}

static void waits(void)
{
	for (int i = 0; i < 3000; i++) {
		work_launch(PLAIN);
		work_wait();
	}
}

static void transfers(void)
{
	for (int i = 0; i < 3000; i++) {
		work_to_device(8);
		work_wait();
	}
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{ "gap", gap },
		{ "joined", joined },
		{ "waits", waits },
		{ "transfers", transfers },
		{ 0 },
	};

	if (strcmp(argv[1], "joined") != 0)
		work_open();
	thapi_range_push("all");
	run_scenario(scenarios, argc, argv);
	thapi_range_pop();
	return 0;
}
