/* Ranges and marks alone, with no GPU API and no library of ours. */
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <thapi.h>

#include "integration_tests/helpers/scenario.h"

static void expect_range(const char *name, long count)
{
	expect(".ranges.data[\"%s\"].call == %ld", name, count);
}

static void timed(void)
{
	char name[] = "first";

	errno = EDOM;
	thapi_range_push(name);
	strcpy(name, "other");
	thapi_range_push(name);
	EXPECT(errno, EDOM);
	usleep(20000);
	thapi_range_pop();
	usleep(10000);
	thapi_range_pop();
	thapi_range_push("Total");
	thapi_range_pop();
	thapi_range_push(NULL);
	thapi_mark("a,\"b\"\033\377");
	thapi_range_pop();
	expect(".ranges.data | .other.time >= 20e6 and .first.time >= .other.time + 10e6");
	expect_range("_Total", 1);
	expect_range("(unnamed)", 1);
	expect(".marks.data | length == 2");
	expect(".ranges.data.first.time < .run.wall_time and .run.notes == []");
}

static void unmatched(void)
{
	thapi_range_pop();
	thapi_range_push("closed");
	thapi_range_pop();
	thapi_range_pop();
	thapi_range_push("open");
	expect(".ranges.data | keys == [\"Total\", \"closed\"]");
	raise(SIGKILL);
}

static void *in_thread(void *unused)
{
	for (int i = 0; i < 10; i++) {
		thapi_range_push("thread");
		thapi_range_pop();
	}
	return unused;
}

static void threads_and_fork(void)
{
	pthread_t threads[4];

	thapi_range_push("main");
	for (int round = 0; round < 250; round++) {
		for (int i = 0; i < 4; i++)
			CHECK(pthread_create(&threads[i], NULL, in_thread, NULL));
		for (int i = 0; i < 4; i++)
			CHECK(pthread_join(threads[i], NULL));
	}
	if (!fork()) {
		in_thread(NULL);
		thapi_range_pop();
		exit(0);
	}
	wait(NULL);
	thapi_range_pop();
	expect_range("thread", 10010);
	expect_range("main", 1);
	expect(".run.processes == 2 and .run.notes == []");
}

static void limits(void)
{
	struct rusage usage;
	char name[32];

	for (int i = 0; i < 5000; i++)
		thapi_range_push("deep");
	for (int i = 0; i < 5000; i++)
		thapi_range_pop();
	for (int i = 0; i < 1000000; i++) {
		snprintf(name, sizeof(name), "step %d", i);
		thapi_range_push(name);
		thapi_range_pop();
	}
	CHECK(getrusage(RUSAGE_SELF, &usage));
	REQUIRE(usage.ru_maxrss < 48L * 1024);
	expect_range("deep", 4096);
	expect_range("(other names)", 1000000 - 65535);
	expect_range("Total", 1004096);
	expect(".run.complete == false and .run.note_codes == [\"limit\"]");
	expect(".run.notes | length == 1 and any(contains(\"more than 4096 deep\"))");
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{ "timed", timed },
		{ "unmatched", unmatched },
		{ "threads-and-fork", threads_and_fork },
		{ "limits", limits },
		{ NULL, NULL },
	};

	return run_scenario(scenarios, argc, argv);
}
