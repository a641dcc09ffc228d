#include "xprof/render/output.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "xprof/base/drafts.h"
#include "xprof/base/memory.h"
#include "xprof/base/paths.h"
#include "xprof/store/job/job.h"

static bool is_open_as(const struct stat *status, int file)
{
	struct stat other;

	return !fstat(file, &other) && status->st_dev == other.st_dev &&
	       status->st_ino == other.st_ino;
}

/* The application's own output may be in a file that is also stdout or stderr. */
static bool is_own_regular_file(const struct stat *status)
{
	return S_ISREG(status->st_mode) && !is_open_as(status, STDOUT_FILENO) &&
	       !is_open_as(status, STDERR_FILENO);
}

static FILE *stream_of(int file)
{
	/* If iprof was started without stderr, its messages must not land in the report. */
	if (file >= 0 && file <= STDERR_FILENO) {
		int low = file;

		file = fcntl(low, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
		close(low);
	}
	return file < 0 ? NULL : fdopen(file, "w");
}

/* Whoever opened a descriptor for iprof would not see a file that replaces it. */
static bool names_descriptor(const char *path)
{
	return !strncmp(path, "/dev/fd/", strlen("/dev/fd/")) ||
	       !strncmp(path, "/proc/", strlen("/proc/"));
}

static bool can_have_draft(const char *destination)
{
	return !access(dirname(keep_text(destination)), W_OK | X_OK);
}

struct output output_open(const char *option, const char *path)
{
	if (!path || !strcmp(path, "-"))
		return (struct output){ .stream = stdout, .name = "stdout" };

	path_refuse_if_planted(option, path);

	struct output output = { .name = format_text("'%s'", path) };
	const char *file = path_of_file(path);
	const char *run = file ? stored_run_that_owns(file) : NULL;
	struct stat status;
	bool exists = !stat(path, &status);
	bool is_regular = exists ? is_own_regular_file(&status) : errno == ENOENT;

	if (run)
		fail(EXIT_USAGE, "%s: '%s' is part of the run in '%s'; choose another file", option,
		     path, run);
	if (file && is_regular && !names_descriptor(path) && can_have_draft(file) &&
	    (!exists || !access(file, W_OK))) {
		output.destination = file;
		return output;
	}
	output.path = is_regular ? path : NULL;
	output.stream = stream_of(open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666));
	if (!output.stream)
		fail(EXIT_USAGE, "%s: cannot write '%s': %s", option, path, strerror(errno));
	return output;
}

void output_begin(struct output *output)
{
	/* Neither a reader that has gone nor ulimit -f may replace the application's exit status.
	 */
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
	if (!output->destination) {
		if (output->path)
			(void)!ftruncate(fileno(output->stream), 0);
		return;
	}
	output->stream = stream_of(draft_create(output->destination, &output->path));
	if (output->stream)
		return;
	/* The other reports are still made. */
	output->problem = strerror(errno);
	output->stream = stream_of(open("/dev/null", O_WRONLY | O_CLOEXEC));
	if (!output->stream)
		fail(EXIT_FAILURE, "cannot write the report to %s: %s", output->name,
		     output->problem);
}

bool output_is_same_file(const struct output *a, const struct output *b)
{
	return a->destination && b->destination && !strcmp(a->destination, b->destination);
}

bool output_is_stderr_too(const struct output *output)
{
	struct stat status;

	return !fstat(fileno(output->stream), &status) && is_open_as(&status, STDERR_FILENO);
}

bool output_finish(struct output *output)
{
	if (!output->stream)
		return true;

	bool failed = ferror(output->stream);

	/* Several reports may go to stdout. */
	failed |= (output->stream == stdout ? fflush : fclose)(output->stream) != 0;
	if (failed && !output->problem && (errno != EPIPE || output->destination))
		output->problem = strerror(errno);
	if (output->destination && output->problem)
		draft_remove(output->path);
	else if (output->destination && !draft_publish(output->path, output->destination))
		output->problem = strerror(errno);
	if (output->problem)
		say("cannot write the report to %s: %s", output->name, output->problem);
	return !output->problem;
}
