#include "utils/intercept/name_clashes.h"

#include <string.h>
#include <strings.h>

#include "utils/base/symbols.h"

/* A Python wheel renames its copy of a library, with a hyphen and a hash. */
static bool is_named_for(const struct backend *backend, const char *library)
{
	size_t length = strcspn(library, ".-");

	for (const char *const *name = backend->runtime_libraries; *name; name++)
		if (strlen(*name) == length && !strncasecmp(library, *name, length))
			return true;
	return false;
}

/* One name in common may be chance, but hardly two. */
static bool is_runtime(const struct backend *backend, const struct object *object)
{
	unsigned found = 0;

	if (is_named_for(backend, dynamic_name(object)))
		return true;
	for (unsigned i = 0; i < backend->function_count && found < 2; i++)
		found += symbol_in(object, backend->functions[i].name) != NULL;
	return found == 2;
}

bool is_name_clash(const struct backend *backend, const char *name, const void *definition)
{
	struct object object;
	const char *needed;

	if (!object_at(definition, &object) || is_runtime(backend, &object))
		return false;
	for (unsigned i = 0; (needed = dynamic_needed(&object, i)); i++)
		if (is_named_for(backend, needed))
			return false;
	if (definition != next_definition(name))
		return true;
	/* The first in the global scope may be an interposer, which passes its calls on. */
	for (unsigned i = 1; object_number(i, &object); i++) {
		void *other = symbol_in(&object, name);

		if (other && !object_is_tracer(other) && is_runtime(backend, &object))
			return false;
	}
	return true;
}
