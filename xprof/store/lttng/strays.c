#include "xprof/store/lttng/strays.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "xprof/base/memory.h"

typedef ARRAY(const char *) name_list;

static bool is_lttngs(const char *name)
{
	const char *last = strrchr(name, '_');

	return !strcmp(name, "metadata") || !strcmp(name, "index") ||
	       (last && !strcmp(name, format_text(CHANNEL "_%lu", strtoul(last + 1, NULL, 10))));
}

static name_list own_files(const char *directory, bool *has_strays)
{
	DIR *entries = opendir(directory);
	name_list names = { 0 };

	for (const struct dirent *entry; entries && (entry = readdir(entries));) {
		if (is_lttngs(entry->d_name))
			ARRAY_APPEND(names, keep_text(entry->d_name));
		else if (entry->d_name[0] != '.')
			*has_strays = true;
	}
	if (entries)
		closedir(entries);
	return names;
}

const char *strays_hide(const char *directory)
{
	bool has_strays = false;
	name_list names = own_files(directory, &has_strays);

	if (!has_strays)
		return directory;

	const char *place = getenv("TMPDIR");
	char *view = format_text("%s/thapi-XXXXXX", place && place[0] ? place : "/tmp");

	if (!mkdtemp(view))
		return NULL;
	FOR_EACH (name, names) {
		if (symlink(format_text("%s/%s", directory, *name),
			    format_text("%s/%s", view, *name))) {
			int error = errno;

			strays_clean_up(directory, view);
			errno = error;
			return NULL;
		}
	}
	return view;
}

void strays_clean_up(const char *directory, const char *view)
{
	bool unused;

	if (view == directory)
		return;

	name_list names = own_files(view, &unused);

	FOR_EACH (name, names)
		unlink(format_text("%s/%s", view, *name));
	rmdir(view);
}
