#include "xprof/record/launch/subscribers.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "xprof/base/waiting.h"

#define LOAD_LIMIT_NS (2 * SECOND_NS)

typedef ARRAY(const char *) path_list;

static _Noreturn void try_to_load(const char *path, int report)
{
	static const char *const symbols[] = { "thapi_subscriber_init", "thapi_subscriber_finish" };
	int null = open("/dev/null", O_RDWR);

	report = fcntl(report, F_DUPFD, STDERR_FILENO + 1);
	for (int standard = STDIN_FILENO; standard <= STDERR_FILENO; standard++)
		dup2(null, standard);

	void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);

	if (!library)
		dprintf(report, "cannot be loaded: %s", dlerror());
	for (size_t i = 0; library && i < COUNT_OF(symbols); i++)
		if (!dlsym(library, symbols[i])) {
			dprintf(report, "does not export %s", symbols[i]);
			break;
		}
	_exit(EXIT_SUCCESS);
}

/* In a child, so that its constructors do nothing to iprof.
 * One that crashes or is slow is left to the application. */
static void check(const char *given, const char *path)
{
	char problem[PATH_MAX] = "";
	int ends[2];
	pid_t child;

	if (pipe2(ends, O_CLOEXEC | O_NONBLOCK) || (child = fork()) < 0)
		fail(EXIT_FAILURE, "cannot check subscriber '%s': %s", given, strerror(errno));
	if (!child)
		try_to_load(path, ends[1]);
	wait_for_child(&(struct wait){ .limit_ns = LOAD_LIMIT_NS }, child, NULL);
	if (read(ends[0], problem, sizeof(problem) - 1) > 0)
		fail(EXIT_USAGE, "subscriber '%s' %s", given, problem);
	close(ends[0]);
	close(ends[1]);
}

static void add(path_list *paths, const char *given)
{
	char path[PATH_MAX];

	if (!realpath(given, path))
		fail(EXIT_USAGE, "subscriber '%s': %s", given, strerror(errno));
	if (strchr(path, ','))
		fail(EXIT_USAGE,
		     "subscriber '%s': a comma in its path would split " SUBSCRIBERS_VARIABLE,
		     path);
	FOR_EACH (known, *paths)
		if (!strcmp(*known, path))
			return;
	if (paths->count == MAX_SUBSCRIBERS)
		fail(EXIT_USAGE, "subscriber '%s': a run takes up to %d", given, MAX_SUBSCRIBERS);
	check(given, path);
	ARRAY_APPEND(*paths, keep_text(path));
}

bool subscribers_prepare(const struct record_settings *settings)
{
	const char *variable = getenv(SUBSCRIBERS_VARIABLE);
	char *rest = keep_text(variable ? variable : "");
	path_list paths = { 0 };
	const char *joined = NULL;

	for (const char *item; (item = strsep(&rest, ","));)
		if (item[strspn(item, " ")])
			add(&paths, item + strspn(item, " "));
	FOR_EACH (given, settings->subscribers)
		add(&paths, *given);
	FOR_EACH (path, paths)
		joined = join_text(joined, ",", *path);
	if (joined)
		setenv(SUBSCRIBERS_VARIABLE, joined, 1);
	return joined;
}
