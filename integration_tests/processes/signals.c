/* Prints "ready PID", then how many times the signal given by number arrives, and exits with 0. */
#include <signal.h>

#include "integration_tests/opencl/setup.h"

static volatile sig_atomic_t arrivals;

static void count(int signal)
{
	(void)signal;
	arrivals++;
}

int main(int argc, char **argv)
{
	REQUIRE(argc == 2);
	signal((int)strtol(argv[1], NULL, 10), count);
	query(first_platform(), 3);
	printf("ready %d terminal=%d\n", getpid(), isatty(STDOUT_FILENO));
	fflush(stdout);
	while (!arrivals)
		usleep(1000);
	/* Long enough for a copy that is passed on by mistake. */
	for (int i = 0; i < 30; i++)
		usleep(10000);
	printf("arrivals %d\n", arrivals);
	return 0;
}
