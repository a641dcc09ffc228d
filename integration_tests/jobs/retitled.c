/*
 * Sets its title as setproctitle does, and leaves a worker that makes 1000 calls once there is a
 * file "go". With an argument the worker opens the device at once, and its main thread ends, after
 * which /proc shows nothing of it.
 */
#include <pthread.h>

#include "integration_tests/work/work.h"

static void overwrite_environment(void)
{
	for (char **entry = environ; *entry; entry++) {
		char *original = *entry;

		*entry = strdup(original);
		memset(original, 0, strlen(original));
	}
}

static void *work_later(void *is_open)
{
	for (int i = 0; i < 3000 && access("go", F_OK); i++)
		usleep(10000);
	if (!is_open)
		work_open();
	for (int i = 0; i < 1000; i++)
		work_wait();
	exit(0);
}

int main(int argc, char **argv)
{
	pthread_t thread;

	overwrite_environment();
	if (fork()) {
		while (argc > 1 && access("opened", F_OK))
			usleep(10000);
		return 0;
	}
	if (argc == 1)
		work_later(NULL);
	work_open();
	pthread_create(&thread, NULL, work_later, argv);
	fclose(fopen("opened", "w"));
	pthread_exit(NULL);
}
