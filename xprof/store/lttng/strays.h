/* libbabeltrace2 takes every file in a trace's directory for a stream, a backup or a copy too. */
#pragma once

/* The channel of a session that iprof makes. Its files are named <channel>_<processor>. */
#define CHANNEL "thapi"

/* Returns the directory itself if it has only LTTng's files, or else a temporary one with links to
 * those. NULL, with errno set, if that cannot be made. */
const char *strays_hide(const char *directory);
/* Takes both what that was given and what it returned. */
void strays_clean_up(const char *directory, const char *view);
