#include "xprof/cli/scoping.h"

#include <string.h>

#include "xprof/cli/quantities.h"
#include "xprof/model/tables/tally.h"

/* A comma in brackets belongs to a C++ name, and so does one after a backslash. */
static size_t item_length(const char *list)
{
	size_t length = 0;

	for (int depth = 0; list[length] && (list[length] != ',' || depth); length++) {
		if (list[length] == '\\' && list[length + 1])
			length++;
		else if (strchr("<([{", list[length]))
			depth++;
		else if (strchr(">)]}", list[length]) && depth)
			depth--;
	}
	return length;
}

/* Returns the next one that is not empty, without the spaces around it, or NULL. */
static const char *next_item(const char **list)
{
	const char *item = *list + strspn(*list, ", ");
	size_t length = item_length(item);

	*list = item + length;
	while (length && item[length - 1] == ' ')
		length--;
	return length ? copy_text(item, length) : NULL;
}

static void add_glob(struct scope *scope, enum glob_use use, const char *option, const char *glob)
{
	char *end = scope->globs;
	unsigned count = 0;

	for (; *end; count++)
		end += strlen(end) + 1;
	if (count == SCOPE_MAX_GLOBS ||
	    strlen(glob) + 3 > (size_t)(scope->globs + sizeof(scope->globs) - end))
		fail(EXIT_USAGE,
		     "--%s: a run takes up to %d globs, of %zu bytes in all; shorten names with *",
		     option, SCOPE_MAX_GLOBS, sizeof(scope->globs));
	*end = (char)use;
	stpcpy(end + 1, glob);
}

static void add_globs(struct scope *scope, enum glob_use use, const char *option, const char *list)
{
	const char *glob = next_item(&list);

	if (!glob)
		fail(EXIT_USAGE, "--%s needs a name or a glob", option);
	for (; glob; glob = next_item(&list))
		add_glob(scope, use, option, glob);
}

static unsigned direction_bit(const char *name)
{
	for (unsigned i = 0; i < DIRECTION_COUNT; i++)
		if (!strcasecmp(name, direction_names[i]))
			return 1u << i;
	fail(EXIT_USAGE,
	     "--transfers takes some of h2d, d2h, d2d and other, or none alone, not '%s'", name);
}

static void keep_directions(struct scoping *scoping, struct record_settings *settings,
			    const char *list)
{
	if (!scoping->has_directions)
		settings->scope.dropped_directions = ALL_DIRECTIONS;
	scoping->has_directions = true;
	if (!strcasecmp(list, "none"))
		return;

	const char *name = next_item(&list);

	do
		settings->scope.dropped_directions &= ~direction_bit(name ? name : "");
	while ((name = next_item(&list)));
}

static bool apply_switch(struct record_settings *settings, const struct option_entry *option)
{
	settings->start_paused |= option->key == OPTION_START_PAUSED;
	settings->ignore_toggle |= option->key == OPTION_IGNORE_TOGGLE;
	return option->key == OPTION_START_PAUSED || option->key == OPTION_IGNORE_TOGGLE;
}

static bool apply_window(struct record_settings *settings, const struct option_entry *option,
			 const char *value)
{
	switch (option->key) {
	case OPTION_DELAY:
		settings->delay_ns = quantity_ns(option->name, value);
		return true;
	case OPTION_DURATION:
		settings->duration_ns = quantity_ns(option->name, value);
		if (!settings->duration_ns)
			fail(EXIT_USAGE, "--duration %s would record nothing", value);
		return true;
	case OPTION_CAPTURE_RANGE:
		add_globs(&settings->scope, GLOB_CAPTURE_RANGE, option->name, value);
		return true;
	default:
		return false;
	}
}

static bool apply_work(struct scoping *scoping, struct record_settings *settings,
		       const struct option_entry *option, const char *value)
{
	switch (option->key) {
	case OPTION_KERNELS:
		add_globs(&settings->scope, GLOB_KERNELS, option->name, value);
		return true;
	case OPTION_EXCLUDE_KERNELS:
		add_globs(&settings->scope, GLOB_EXCLUDED_KERNELS, option->name, value);
		return true;
	case OPTION_TRANSFERS:
		keep_directions(scoping, settings, value);
		return true;
	case OPTION_MIN_TRANSFER:
		settings->scope.min_transfer = quantity_bytes(option->name, value);
		return true;
	default:
		return false;
	}
}

void scoping_apply(struct scoping *scoping, struct record_settings *settings,
		   const struct option_entry *option, const char *value)
{
	if (apply_switch(settings, option))
		scoping->switch_option = option->name;
	else if (apply_window(settings, option, value))
		scoping->window_option = option->name;
	else if (apply_work(scoping, settings, option, value))
		scoping->work_option = option->name;
	else
		return;
	settings->scope_text =
		join_text(settings->scope_text, " ",
			  format_text(option->value ? "--%s '%s'" : "--%s", option->name, value));
}
