/* The parts of iprof that need libraries which are slow to load, or may be absent. */
#include <dlfcn.h>
#include <unistd.h>

#include "xprof/record/launch/environment.h"
#include "xprof/record/lttng/module.h"
#include "xprof/store/stacks/module.h"

static const char *path_of(const char *name)
{
	return environment_installed(format_text(LIBRARIES_FROM_BINDIR "/iprof_%s.so", name));
}

static const void *load(const char *name, const char *needs)
{
	if (access(path_of(name), F_OK))
		fail(EXIT_USAGE, "this iprof was built without %s", needs);

	void *library = dlopen(path_of(name), RTLD_NOW);
	const void *module = library ? dlsym(library, format_text("iprof_%s_module", name)) : NULL;

	if (!module)
		fail(EXIT_USAGE, "cannot use %s: %s", needs, dlerror());
	return module;
}

const struct lttng_module *lttng_module(void)
{
	return load("lttng", "LTTng");
}

const struct stacks_module *stacks_module(void)
{
	static const struct stacks_module *module;

	return module ? module : (module = load("stacks", "elfutils and libunwind"));
}

bool stacks_module_is_built(void)
{
	static bool is_built;

	return is_built = is_built || !access(path_of("stacks"), F_OK);
}
