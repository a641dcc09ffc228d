/* For RTLD_DEEPBIND: its own `puts` must win, and it also calls a function that it finds by dlsym.
 */
#include <dlfcn.h>

#include "integration_tests/work/work.h"

int run_case(void);

int puts(const char *s)
{
	return (int)write(STDOUT_FILENO, "its own puts\n", 13) + !s;
}

__attribute__((constructor)) static void start(void)
{
	work_open();
	work_launch(PLAIN);
}

int run_case(void)
{
	const char *name = getenv("TEST_FUNCTION");
	int (*looked_up)(long, long, long) =
		dlsym(dlopen(getenv("TEST_RUNTIME"), RTLD_LAZY), name ? name : "");

	puts("the C library's puts");
	for (int i = 0; i < 6; i++)
		work_launch(PLAIN);
	work_wait();
	looked_up(0, 0, 0);
	return 0;
}
