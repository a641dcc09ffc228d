#include "xprof/cli/backend_options.h"
#include "xprof/cli/quantities.h"

#include <stdlib.h>
#include <string.h>

#include "generated/manifests.h"
#include "utils/format/control.h"

#define MAX_LEVEL 99

/* An option of a backend. Its first choice is the default. */
struct setting {
	const char *option;
	const char *const *choices; /* ends with NULL */
	const char *choices_in_words;
	bool needs_device_timing; /* but for the default */
};

static const struct setting all_settings[] = { SETTING_ENTRIES };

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
		const char *name = text_trim(strsep(&item, ":"));
		const struct manifest *known = backend_manifest(name);

		if (known && strcasecmp(name, known->backend.name) != 0)
			name = known->backend.name;

		const struct backend_choice *backend = backends_find(available, name);

		if (!name[0] && !item)
			continue;
		if (!backend && !known)
			fail(EXIT_USAGE, "--backends: unknown backend '%s' (available: %s)", name,
			     backends_names(available));
		if (backends_find(chosen, name))
			fail(EXIT_USAGE, "--backends: '%s' is given twice", name);

		int level = item      ? parse_level(name, text_trim(item))
			    : backend ? backend->level
				      : 0;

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

bool backend_settings_apply(uint32_t *settings, const char *option, const char *value)
{
	for (unsigned i = 0; i < COUNT_OF(all_settings); i++) {
		const struct setting *setting = &all_settings[i];
		unsigned choice = 0;

		if (strcmp(setting->option, option) != 0)
			continue;
		while (setting->choices[choice] && strcasecmp(setting->choices[choice], value) != 0)
			choice++;
		if (!setting->choices[choice])
			fail(EXIT_USAGE, "--%s must be %s, not '%s'", option,
			     setting->choices_in_words, value);
		*settings ^= (setting_value(*settings, i) ^ choice) << i * SETTING_BITS;
		return true;
	}
	return false;
}

const char *backend_settings_needing_timing(uint32_t settings)
{
	for (unsigned i = 0; i < COUNT_OF(all_settings); i++)
		if (all_settings[i].needs_device_timing && setting_value(settings, i))
			return format_text("--%s %s", all_settings[i].option,
					   all_settings[i].choices[setting_value(settings, i)]);
	return NULL;
}
