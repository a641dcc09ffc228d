#include "utils/intercept/symbol_versions.h"

#include <string.h>

#include "utils/base/symbols.h"
#include "utils/record/names.h"
#include "utils/record/session.h"

/* The version that the object defines in place of the backend's, or NULL. */
static const char *foreign_version(const struct backend *backend, const struct object *object)
{
	const char *strings = dynamic_table(object, DT_STRTAB);
	const char *prefix = backend->symbol_version_prefix;

	for (const char *at = dynamic_table(object, DT_VERDEF); at && strings;) {
		const ElfW(Verdef) *definition = (const void *)at;
		const char *name =
			strings + ((const ElfW(Verdaux) *)(at + definition->vd_aux))->vda_name;

		if (!(definition->vd_flags & VER_FLG_BASE) &&
		    !strncmp(name, prefix, strlen(prefix)))
			return strcmp(name, backend->symbol_version) ? name : NULL;
		at = definition->vd_next ? at + definition->vd_next : NULL;
	}
	return NULL;
}

bool symbol_version_is_foreign(const struct backend *backend, const void *address)
{
	struct object object;

	return backend->symbol_version && object_at(address, &object) &&
	       foreign_version(backend, &object);
}

static void note_foreign(const struct backend *backend)
{
	struct object object;

	for (unsigned number = 0; object_number(number, &object); number++) {
		const char *version = foreign_version(backend, &object);

		if (version && session_wants_backend(backend->name))
			name_remark(
				"calls to %s are not traced, since the %s backend was built for %s",
				version, backend->name, backend->symbol_version);
	}
}

void symbol_versions_note_foreign(void)
{
	for (unsigned i = 0; i < BACKEND_COUNT; i++)
		if (backends[i] && backends[i]->symbol_version &&
		    (!session || session_wants_backend(backends[i]->name)))
			note_foreign(backends[i]);
}
