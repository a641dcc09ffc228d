/*
 * Not linked with OpenCL. Its arguments are steps, which print what they see:
 *
 *   open FILE, global FILE   dlopen          use NUMBER   choose an earlier library
 *   close                    dlclose         gone FILE    is it unloaded?
 *   call NAME                dlsym and call  probe NAME   dlsym in several scopes
 *   variable NAME            dlsym and read
 *   occupy                   map memory where the last library was
 */
#include <dlfcn.h>
#include <sys/mman.h>

#include "headers/opencl_api.h"
#include "integration_tests/helpers/check.h"

static void *libraries[64];
static int library_count;
static void *library;

static void open_library(const char *file, int scope)
{
	library = libraries[library_count++] = dlopen(file, RTLD_NOW | scope);
	if (!library)
		puts(dlerror());
}

static void probe_in(const char *scope, void *handle, const char *name)
{
	bool found = dlsym(handle, name);
	const char *error = dlerror();

	printf("%s in %s: found %d, error %d\n", name, scope, found, error && strstr(error, name));
}

static void probe(const char *name)
{
	probe_in("default", RTLD_DEFAULT, name);
	probe_in("next", RTLD_NEXT, name);
	probe_in("program", dlopen(NULL, RTLD_NOW), name);
	if (library)
		probe_in("library", library, name);
}

static void call(const char *name)
{
	int (*function)(void *) = (int (*)(void *))dlsym(library, name);

	REQUIRE(function && !dlerror());
	function(NULL);
}

static void step_with_word(const char *step, const char *word)
{
	if (!strcmp(step, "open"))
		open_library(word, RTLD_LOCAL);
	else if (!strcmp(step, "global"))
		open_library(word, RTLD_GLOBAL);
	else if (!strcmp(step, "use"))
		library = libraries[strtol(word, NULL, 10)];
	else if (!strcmp(step, "gone"))
		printf("gone: %d\n", !dlopen(word, RTLD_NOW | RTLD_NOLOAD));
	else if (!strcmp(step, "probe"))
		probe(word);
	else if (!strcmp(step, "variable"))
		printf("%s leads to %d\n", word, **(int **)dlsym(library, word));
	else
		call(word);
}

int main(int argc, char **argv)
{
	for (int i = 1; i < argc; i++) {
		if (!strcmp(argv[i], "close"))
			REQUIRE(!dlclose(library));
		else if (!strcmp(argv[i], "occupy"))
			for (int page = 0; page < 64; page++)
				REQUIRE(mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1,
					     0));
		else
			step_with_word(argv[i], argv[i + 1]), i++;
	}
	return 0;
}
