#include <dlfcn.h>
#include <unistd.h>

#include "xprof/launch/environment.h"
#include "xprof/lttng/module.h"

const struct lttng_module *lttng_module(void)
{
	const char *path = environment_installed(LIBRARIES_FROM_BINDIR "/iprof_lttng.so");

	if (access(path, F_OK))
		fail(EXIT_USAGE, "this iprof was built without LTTng");

	void *library = dlopen(path, RTLD_NOW);
	const struct lttng_module *module = library ? dlsym(library, "iprof_lttng_module") : NULL;

	if (!module)
		fail(EXIT_USAGE, "cannot use LTTng: %s", dlerror());
	return module;
}
