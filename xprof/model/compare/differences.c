/* In what ways two runs are not comparable. */
#include <string.h>

#include "xprof/base/display.h"
#include "xprof/model/compare/diff.h"

#define LONGEST_SETTING_SHOWN 200

bool diff_is_of_one_run(const struct snapshot *base, const struct snapshot *run)
{
	return !strcmp(base->name, run->name);
}

bool diff_setting_differs(const struct snapshot *base, const struct snapshot *run,
			  enum setting setting)
{
	return base->settings[setting] && run->settings[setting] &&
	       strcmp(base->settings[setting], run->settings[setting]) != 0;
}

static const char *quoted(const char *setting)
{
	return setting[0] ? format_text("'%s'", display_name(setting, LONGEST_SETTING_SHOWN))
			  : "none";
}

struct notes diff_notes(const struct snapshot *base, const struct snapshot *run)
{
	static const char *const names[SETTING_COUNT] = { "command", "scope", "tracing mode",
							  "device timing", "backends" };
	struct notes notes = { .complete = true };

	if (diff_is_of_one_run(base, run))
		note(&notes, NOTE_DIFF_SAME_RUN);
	if (!base->is_complete)
		note(&notes, NOTE_DIFF_INCOMPLETE, TEXT("the base"));
	if (!run->is_complete)
		note(&notes, NOTE_DIFF_INCOMPLETE, TEXT("this run"));
	if (base->exit_status != run->exit_status && base->settings[SETTING_COMMAND])
		note(&notes, NOTE_DIFF_EXIT_STATUS, NUMBER(base->exit_status),
		     NUMBER(run->exit_status));
	if (base->ranks != run->ranks)
		note(&notes, NOTE_DIFF_RANKS, NUMBER(base->ranks), NUMBER(run->ranks));
	for (enum setting i = 0; i < SETTING_COUNT; i++)
		if (diff_setting_differs(base, run, i))
			note(&notes, i == SETTING_COMMAND ? NOTE_DIFF_COMMAND : NOTE_DIFF_SCOPE,
			     TEXT(names[i]), TEXT(quoted(base->settings[i])),
			     TEXT(quoted(run->settings[i])));
	if (base->is_saved_tally && !base->settings[SETTING_COMMAND])
		note(&notes, NOTE_DIFF_NO_METADATA);
	return notes;
}
