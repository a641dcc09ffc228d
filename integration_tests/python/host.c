/* host LIBPYTHON: twice opens Python privately, has it launch, finalises it and closes it. */
#include <dlfcn.h>

#include "integration_tests/helpers/check.h"
#include "integration_tests/python/launcher.h"

#define CALL(type, name, ...) ((type(*)())dlsym(python, #name))(__VA_ARGS__)

static void *python;

static void *launch_from_python(void *module, void *name)
{
	(void)module;
	launch_as(CALL(const char *, PyUnicode_AsUTF8, name));
	return CALL(void *, PyLong_FromLong, 0L);
}

int main(int argc, char **argv)
{
	enum { ONE_ARGUMENT = 8 };
	static struct {
		const char *name;
		void *(*function)(void *, void *);
		int flags;
		const char *help;
	} methods[2] = { { "launch", launch_from_python, ONE_ARGUMENT, NULL } };

	REQUIRE(argc == 2);
	start();
	for (int round = 0; round < 2; round++) {
		launch_as("outside");
		REQUIRE(python = dlopen(argv[1], RTLD_NOW | RTLD_LOCAL));
		launch_as("outside");
		CALL(void, Py_InitializeEx, 0);
		REQUIRE(!CALL(int, PyModule_AddFunctions,
			      CALL(void *, PyImport_AddModule, "__main__"), methods));
		REQUIRE(!CALL(int, PyRun_SimpleString, "def step():\n launch('inside')\nstep()"));
		launch_as("outside");
		CALL(void, Py_Finalize);
		launch_as("outside");
		dlclose(python);
	}
	launch_as("outside");
	return 0;
}
