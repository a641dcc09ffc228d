#include "xprof/base/paths.h"

#include <dirent.h>
#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "xprof/base/memory.h"

bool directory_make(const char *path, mode_t mode)
{
	char *partial = keep_text(path);

	if (!mkdir(path, mode))
		return true;
	if (errno != ENOENT)
		return false;
	for (char *slash = partial + 1; (slash = strchr(slash, '/')); slash++) {
		if (!slash[strspn(slash, "/")])
			break;
		*slash = '\0';
		if (mkdir(partial, mode) && errno != EEXIST)
			return false;
		*slash = '/';
	}
	return !mkdir(path, mode);
}

static bool counts(const char *name, const char *ignored)
{
	return strcmp(name, ".") != 0 && strcmp(name, "..") != 0 &&
	       (!ignored || strncmp(name, ignored, strlen(ignored)) != 0);
}

bool directory_is_empty(const char *path, const char *ignored)
{
	DIR *directory = opendir(path);
	const struct dirent *entry;

	if (!directory)
		return false;
	while ((entry = readdir(directory)) && !counts(entry->d_name, ignored))
		;
	closedir(directory);
	return !entry;
}

const char *path_absolute(const char *path)
{
	char absolute[PATH_MAX];

	return realpath(path, absolute) ? keep_text(absolute) : NULL;
}

const char *path_of_file(const char *path)
{
	char target[PATH_MAX];

	/* realpath() refuses a link to a file that is not there yet. */
	for (int links = 0; links < MAXSYMLINKS && path[strlen(path) - 1] != '/'; links++) {
		const char *directory = path_absolute(dirname(keep_text(path)));
		ssize_t length = readlink(path, target, sizeof(target));

		if (!directory)
			break;
		if (length <= 0)
			return format_text("%s/%s", directory[1] ? directory : "",
					   basename(keep_text(path)));
		path = format_text("%s/%.*s", target[0] == '/' ? "" : directory, (int)length,
				   target);
	}
	return NULL;
}

const char *path_expand_home(const char *path)
{
	size_t length = strcspn(path, "/");

	if (path[0] != '~')
		return path;

	const struct passwd *user = length > 1 ? getpwnam(copy_text(path + 1, length - 1)) : NULL;
	const char *home = length == 1 ? getenv("HOME") : user ? user->pw_dir : NULL;

	return home ? format_text("%s%s", home, path + length) : path;
}

static bool is_planted(const char *path, bool is_last)
{
	struct stat own;
	struct stat parent;

	return !lstat(path, &own) && (is_last || S_ISLNK(own.st_mode)) && own.st_uid != geteuid() &&
	       own.st_uid != 0 && !stat(dirname(keep_text(path)), &parent) &&
	       parent.st_mode & S_IWOTH && parent.st_uid != own.st_uid;
}

void path_refuse_if_planted(const char *option, const char *path)
{
	for (const char *end = path; *(end += strspn(end, "/"));) {
		end += strcspn(end, "/");

		const char *part = copy_text(path, (size_t)(end - path));

		if (is_planted(part, !end[strspn(end, "/")]))
			fail(EXIT_USAGE,
			     "%s: '%s' is another user's, in a directory where anybody could have put it",
			     option, part);
	}
}

bool name_is_two_numbers(const char *name, char separator)
{
	static const char digits[] = "0123456789";
	size_t first = strspn(name, digits);
	size_t second = first && name[first] == separator ? strspn(name + first + 1, digits) : 0;

	return second && !name[first + 1 + second];
}

const char *path_installed(const char *from_bindir)
{
	/* Once, since each step of the path may be a request to a shared file system. */
	static char bindir[PATH_MAX];

	if (!bindir[0]) {
		if (!realpath("/proc/self/exe", bindir))
			fail(EXIT_FAILURE, "cannot find iprof's own file through /proc: %s",
			     strerror(errno));
		*strrchr(bindir, '/') = '\0';
	}
	return format_text("%s/%s", bindir, from_bindir);
}

bool path_has_ending(const char *path, const char *ending)
{
	const char *dot = strrchr(path, '.');

	return dot && !strcasecmp(dot, ending);
}
