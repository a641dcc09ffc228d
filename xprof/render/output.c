#include "xprof/render/output.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "xprof/base/memory.h"
#include "xprof/base/paths.h"

static bool same_file(int first, int second)
{
	struct stat a;
	struct stat b;

	return !fstat(first, &a) && !fstat(second, &b) && a.st_dev == b.st_dev &&
	       a.st_ino == b.st_ino;
}

struct output output_open(const char *option, const char *path)
{
	if (!path || !strcmp(path, "-"))
		return (struct output){ stdout, "stdout" };

	path_refuse_if_planted(option, path);

	int file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);

	/* If iprof was started without stderr, its messages must not land in the report. */
	if (file >= 0 && file <= STDERR_FILENO) {
		int low = file;

		file = fcntl(low, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
		close(low);
	}

	FILE *stream = file < 0 ? NULL : fdopen(file, "w");

	if (!stream)
		fail(EXIT_USAGE, "%s: cannot write '%s': %s", option, path, strerror(errno));
	return (struct output){ stream, format_text("'%s'", path) };
}

void output_begin(const struct output *output)
{
	int file = fileno(output->stream);

	/* A reader that has gone must not replace the application's exit status. */
	signal(SIGPIPE, SIG_IGN);
	/* The application's own output may be in that file.
	 * Pipes and terminals refuse, harmlessly. */
	if (!same_file(file, STDOUT_FILENO) && !same_file(file, STDERR_FILENO))
		(void)!ftruncate(file, 0);
}

bool output_is_stderr_too(const struct output *output)
{
	return same_file(fileno(output->stream), STDERR_FILENO);
}

bool output_finish(const struct output *output)
{
	bool failed = ferror(output->stream);

	/* Several reports may go to stdout. */
	failed |= (output->stream == stdout ? fflush : fclose)(output->stream) != 0;
	if (!failed || errno == EPIPE)
		return true;
	say("cannot write the report to %s: %s", output->name, strerror(errno));
	return false;
}
