/* varied ROUNDS [kill]: calls, commands and ranges of many lengths from two threads in turn, on any
 * side of work.h. */
#include <pthread.h>
#include <signal.h>

#include "headers/thapi.h"
#include "integration_tests/work/work.h"

static long rounds;

static void *work(void *unused)
{
	for (long round = 0; round < rounds; round++) {
		thapi_range_push("round");
		for (long i = random() % 4; i >= 0; i--)
			work_launch(PLAIN);
		work_to_device(1 + (size_t)random() % (WORK_BUFFER_SIZE >> random() % 12));
		if (round % 3 == 0)
			work_to_host(1000);
		work_wait();
		thapi_range_pop();
	}
	return unused;
}

int main(int argc, char **argv)
{
	pthread_t thread;

	REQUIRE(argc > 1);
	rounds = strtol(argv[1], NULL, 10);
	work_open();
	work_fail();
	REQUIRE(!pthread_create(&thread, NULL, work, NULL) && !pthread_join(thread, NULL));
	work(NULL);
	if (argc > 2)
		raise(SIGKILL);
}
