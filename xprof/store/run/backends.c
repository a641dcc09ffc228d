#include "xprof/store/run/backends.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "generated/backend_list.h"
#include "utils/format/counters.h"

#define MAX_LEVEL 99

/* Names that job scripts for THAPI hold, whether or not this build has them. */
static const char *const known_names[] = { "cl",  "ze",	 "cuda", "cudart", "nvtx",
					   "itt", "mpi", "omp",	 "hip",	   "cxi" };

const struct annotation_source annotation_sources[] = {
	{ { "nvtx", "NVTX", 1 }, "NVTX_INJECTION64_PATH" },
	{ { "itt", "ITT", 1 }, "INTEL_LIBITTNOTIFY64" },
	{ { NULL, NULL, 0 }, NULL },
};

static backend_list built(bool with_those_on_request)
{
	backend_list list = { 0 };

#define ADD(name, title, level, api, on_request)    \
	if (with_those_on_request || !(on_request)) \
		ARRAY_APPEND(list, (struct backend_choice){ name, title, level });
	FOR_EACH_BACKEND(ADD)
#undef ADD
	for (const struct annotation_source *each = annotation_sources; each->backend.name; each++)
		ARRAY_APPEND(list, each->backend);
	return list;
}

backend_list backends_built(void)
{
	return built(true);
}

backend_list backends_default(void)
{
	return built(false);
}

const struct backend_choice *backends_find(backend_list list, const char *name)
{
	FOR_EACH (backend, list)
		if (!strcasecmp(backend->name, name))
			return backend;
	return NULL;
}

const struct backend_choice *backends_shown(backend_list shown, const char *name)
{
	static const struct backend_choice own = { OWN_ANNOTATIONS, "THAPI", 1 };

	return strcmp(name, own.name) ? backends_find(shown, name) : &own;
}

const char *backends_names(backend_list list)
{
	const char *names = "";

	FOR_EACH (backend, list)
		names = format_text("%s%s%s", names, names[0] ? "," : "", backend->name);
	return names;
}

static char *trimmed(char *text)
{
	size_t length = strlen(text);

	while (length && isspace((unsigned char)text[length - 1]))
		text[--length] = '\0';
	return text + strspn(text, " \t");
}

bool backend_is_known(const char *name)
{
	for (size_t i = 0; i < COUNT_OF(known_names); i++)
		if (!strcasecmp(known_names[i], name))
			return true;
	return false;
}

static int parse_level(const char *name, const char *text)
{
	char *end;
	long level = strtol(text, &end, 10);

	if (end == text || *end || level < 0 || level > MAX_LEVEL)
		fail(EXIT_USAGE,
		     "--backends: the level of '%s' must be a number from 0 to %d, not '%s'", name,
		     MAX_LEVEL, text);
	return (int)level;
}

backend_list backends_parse(const char *text, backend_list available)
{
	backend_list chosen = { 0 };
	ARRAY(const char *) missing = { 0 };
	char *rest = keep_text(text);

	for (char *item; (item = strsep(&rest, ","));) {
		const char *name = trimmed(strsep(&item, ":"));

		if (!strcasecmp(name, "opencl"))
			name = "cl";

		const struct backend_choice *backend = backends_find(available, name);

		if (!name[0] && !item)
			continue;
		if (!backend && !backend_is_known(name))
			fail(EXIT_USAGE, "--backends: unknown backend '%s' (available: %s)", name,
			     backends_names(available));
		if (backends_find(chosen, name))
			fail(EXIT_USAGE, "--backends: '%s' is given twice", name);

		int level = item ? parse_level(name, trimmed(item)) : backend ? backend->level : 0;

		if (backend)
			ARRAY_APPEND(chosen, (struct backend_choice){ backend->name, backend->title,
								      level });
		else
			ARRAY_APPEND(missing, name);
	}
	if (!chosen.count && !missing.count)
		fail(EXIT_USAGE, "--backends: the list is empty (available: %s)",
		     backends_names(available));
	FOR_EACH (name, missing)
		say("backend '%s' is not available and is ignored (available: %s)", *name,
		    backends_names(available));
	return chosen;
}
