/* Does what its arguments say, in their order: launch=N calls=N touch=FILE await=FILE exit=N */
#include "integration_tests/work/work.h"

static void take_step(const char *verb, const char *object)
{
	long count = object ? strtol(object, NULL, 10) : 0;

	if (!strcmp(verb, "launch"))
		while (count--)
			work_launch(PLAIN);
	else if (!strcmp(verb, "calls"))
		while (count--)
			work_wait();
	else if (!strcmp(verb, "touch") && object)
		fclose(fopen(object, "w"));
	else if (!strcmp(verb, "await") && object)
		for (int i = 0; i < 3000 && access(object, F_OK); i++)
			usleep(10000);
	else
		exit((int)count);
}

int main(int argc, char **argv)
{
	work_open();
	for (int i = 1; i < argc; i++) {
		char *object = argv[i];
		const char *verb = strsep(&object, "=");

		take_step(verb, object);
	}
}
