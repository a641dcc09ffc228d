/* opener plugin|deep FILE SCENARIO: runs cases.c or its like as a plugin.
 * opener runtime FILE FUNCTION: three times opens a runtime, calls that with zeros, and closes it.
 */
#include <dlfcn.h>

#include "integration_tests/helpers/check.h"

static void use_runtime(const char *file, const char *name)
{
	void *runtime = dlopen(file, RTLD_NOW);
	char origin[4096];

	REQUIRE(runtime && !dlopen("libno-such-runtime.so.1", RTLD_NOW));
	REQUIRE(!dlsym(runtime, "clNoSuch") && !dlsym(runtime, "cuNoSuch") &&
		!dlsym(runtime, "zeNoSuch"));
	CHECK(dlinfo(runtime, RTLD_DI_ORIGIN, origin));
	printf("%d from %s\n", ((int (*)(long, long, long))dlsym(runtime, name))(0, 0, 0), origin);
	CHECK(dlclose(runtime));
}

int main(int argc, char **argv)
{
	REQUIRE(argc == 4);

	int flags = strcmp(argv[1], "deep") ? RTLD_NOW : RTLD_LAZY | RTLD_DEEPBIND;

	if (strcmp(argv[1], "runtime") != 0)
		return ((int (*)(int, char **))dlsym(dlopen(argv[2], flags), "run_case"))(2,
											  argv + 2);
	for (int i = 0; i < 3; i++)
		use_runtime(argv[2], argv[3]);
}
