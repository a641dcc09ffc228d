#include "xprof/base/drafts.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "utils/format/clock.h"
#include "xprof/base/memory.h"

struct draft {
	const char *path;
	pid_t writer; /* a child leaves its parent's drafts alone */
	const struct draft *next;
};

static const struct draft *volatile drafts;

void drafts_remove_all(void)
{
	for (const struct draft *draft = drafts; draft; draft = draft->next)
		if (draft->writer == getpid())
			unlink(draft->path);
}

static void remove_and_die(int number)
{
	drafts_remove_all();
	raise(number);
}

/* After a recording most of these have a handler already, which removes the drafts too. */
static void remove_at_any_end(void)
{
	static const int signals[] = { SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGALRM };
	const struct sigaction removing = { .sa_handler = remove_and_die,
					    .sa_flags = SA_RESETHAND };
	struct sigaction given;

	atexit(drafts_remove_all);
	for (size_t i = 0; i < COUNT_OF(signals); i++)
		if (!sigaction(signals[i], NULL, &given) && given.sa_handler == SIG_DFL)
			sigaction(signals[i], &removing, NULL);
}

int draft_create(const char *destination, const char **draft)
{
	USE_ARENA(NULL);
	struct draft *listed = allocate(sizeof(*listed));
	struct stat old;
	bool replaces = !stat(destination, &old);

	*draft = format_text("%s/.iprof-%d-%llx", dirname(keep_text(destination)), getpid(),
			     (unsigned long long)clock_monotonic_ns());
	*listed = (struct draft){ *draft, getpid(), drafts };
	if (!drafts)
		remove_at_any_end();
	drafts = listed;

	int file = open(*draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, replaces ? 0600 : 0666);

	if (file >= 0 && replaces) {
		(void)!fchown(file, geteuid() ? (uid_t)-1 : old.st_uid, old.st_gid);
		fchmod(file, old.st_mode & ACCESSPERMS);
	}
	return file;
}

static bool copy_over(const char *draft, const char *destination)
{
	int from = open(draft, O_RDONLY | O_CLOEXEC);
	int to = from < 0 ? -1 : open(destination, O_WRONLY | O_TRUNC | O_NOFOLLOW | O_CLOEXEC);
	ssize_t copied = -1;

	while (to >= 0 && (copied = sendfile(to, from, NULL, INT_MAX)) > 0)
		;
	if (from >= 0)
		close(from);
	return to >= 0 && !close(to) && !copied;
}

bool draft_publish(const char *draft, const char *destination)
{
	/* No rename replaces a file that is mounted into a container, or another user's in a sticky
	 * directory. */
	bool is_there = !rename(draft, destination) ||
			((errno == EBUSY || errno == EPERM) && copy_over(draft, destination));

	draft_remove(draft);
	return is_there;
}

void draft_remove(const char *draft)
{
	int error = errno;

	unlink(draft);
	errno = error;
}
