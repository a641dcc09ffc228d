#include "xprof/store/run/backends.h"

#include <string.h>

#include "generated/manifests.h"
#include "utils/format/counters.h"
#include "xprof/store/run/sensors.h"

/* THAPI has one source of --sample among its backends. */
#define SAMPLED_ENTRY                                                                          \
	{                                                                                      \
		.backend = { CXI_SOURCE, "CXI", 4 }, .aliases = (const char *const[]){ NULL }, \
		.is_built = true                                                               \
	}

static const struct manifest manifests[] = { MANIFEST_ENTRIES SAMPLED_ENTRY };

const struct manifest *backend_manifest(const char *name)
{
	for (const struct manifest *each = manifests; each < manifests + COUNT_OF(manifests);
	     each++) {
		const char *const *alias = each->aliases;

		while (*alias && strcasecmp(*alias, name) != 0)
			alias++;
		if (*alias || !strcasecmp(each->backend.name, name))
			return each;
	}
	return NULL;
}

const char *backend_fix(const char *backend, const char *rule)
{
	static const struct fix {
		const char *backend, *rule, *text;
	} fixes[] = { FIX_ENTRIES };
	const struct fix *fix = fixes;

	while (fix->backend && (strcmp(fix->backend, backend) != 0 || strcmp(fix->rule, rule) != 0))
		fix++;
	return fix->text;
}

bool backend_is_layer(const char *name)
{
	const struct manifest *manifest = backend_manifest(name);

	return manifest && manifest->is_layer;
}

bool backends_have_layer_at(int level)
{
	for (size_t i = 0; i < COUNT_OF(manifests); i++)
		if (manifests[i].is_layer && manifests[i].backend.level == level)
			return true;
	return false;
}

static backend_list built(bool with_those_on_request)
{
	backend_list list = { 0 };

	for (size_t i = 0; i < COUNT_OF(manifests); i++)
		if (manifests[i].is_built && (with_those_on_request || !manifests[i].is_on_request))
			ARRAY_APPEND(list, manifests[i].backend);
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
		names = join_text(names, ",", backend->name);
	return names;
}
