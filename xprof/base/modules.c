#include "xprof/base/modules.h"

#include <dlfcn.h>
#include <unistd.h>

#include "xprof/base/memory.h"
#include "xprof/base/paths.h"

static const char *path_of(const char *name)
{
	return path_installed(format_text(LIBRARIES_FROM_BINDIR "/iprof_%s.so", name));
}

bool module_is_built(const char *name)
{
	return !access(path_of(name), F_OK);
}

const void *module_load(const char *name, const char *symbol, const char *needs,
			const char **problem)
{
	if (!module_is_built(name)) {
		*problem = format_text("this iprof was built without %s", needs);
		return NULL;
	}

	void *library = dlopen(path_of(name), RTLD_NOW);
	const void *module = library ? dlsym(library, symbol) : NULL;

	*problem = module ? NULL : format_text("cannot use %s: %s", needs, dlerror());
	return module;
}

const void *module_require(const char *name, const char *symbol, const char *needs)
{
	const char *problem;
	const void *module = module_load(name, symbol, needs, &problem);

	if (!module)
		fail(EXIT_USAGE, "%s", problem);
	return module;
}
