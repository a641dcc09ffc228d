#include "xprof/lttng/daemon.h"

#include <errno.h>
#include <fcntl.h>
#include <lttng/lttng.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "xprof/files.h"
#include "xprof/memory.h"

#define STOP_STEPS 1000
#define STOP_STEP_US 5000

/* Locks on single bytes of a file, which holds the daemon's pid if an iprof started it. */
enum { BYTE_CHANGING, BYTE_USING };

static int registry = -1;

static const char *daemon_directory(void)
{
	const char *home = getenv("LTTNG_HOME") ? getenv("LTTNG_HOME") : getenv("HOME");

	return getuid() == 0 ? "/var/run/lttng" : format_text("%s/.lttng", home ? home : "");
}

static bool lock(int byte, short type, int command)
{
	return !fcntl(registry, command,
		      &(struct flock){ .l_type = type, .l_start = byte, .l_len = 1 });
}

static pid_t daemon_pid(void)
{
	const char *text =
		file_read_text(format_text("%s/lttng-sessiond.pid", daemon_directory()), NULL);

	return text ? (pid_t)strtol(text, NULL, 10) : 0;
}

/* With --background it returns once it is ready, in a session of its own. */
static const char *start_daemon(void)
{
	char *arguments[] = { "lttng-sessiond", "--background", "--no-kernel", NULL };
	posix_spawn_file_actions_t actions;
	pid_t starter;
	int status = 0;

	posix_spawn_file_actions_init(&actions);
	for (int file = STDIN_FILENO; file <= STDERR_FILENO; file++)
		posix_spawn_file_actions_addopen(&actions, file, "/dev/null", O_RDWR, 0);

	int error = posix_spawnp(&starter, arguments[0], &actions, NULL, arguments, environ);

	posix_spawn_file_actions_destroy(&actions);
	if (error)
		return format_text("cannot run lttng-sessiond (Debian: lttng-tools): %s",
				   strerror(error));
	waitpid(starter, &status, 0);
	if (lttng_session_daemon_alive() != 1)
		return "lttng-sessiond did not start; run it by itself to see why";

	pid_t pid = daemon_pid();

	debug("started lttng-sessiond as process %d", pid);
	return pwrite(registry, &pid, sizeof(pid), 0) == sizeof(pid) ? NULL : strerror(errno);
}

const char *daemon_acquire(void)
{
	const char *path = format_text("%s/thapi-users", daemon_directory());

	mkdir(daemon_directory(), 0755);
	registry = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600);
	if (registry < 0 || !lock(BYTE_CHANGING, F_WRLCK, F_SETLKW))
		return format_text("cannot lock '%s': %s; set LTTNG_HOME to a local directory",
				   path, strerror(errno));
	lock(BYTE_USING, F_RDLCK, F_SETLKW);

	const char *problem = lttng_session_daemon_alive() == 1 ? NULL : start_daemon();

	lock(BYTE_CHANGING, F_UNLCK, F_SETLK);
	return problem;
}

static bool has_sessions(void)
{
	struct lttng_session *sessions = NULL;
	int count = lttng_list_sessions(&sessions);

	free(sessions);
	return count != 0;
}

void daemon_release(void)
{
	pid_t started = 0;

	if (registry < 0)
		return;
	lock(BYTE_CHANGING, F_WRLCK, F_SETLKW);
	if (lock(BYTE_USING, F_WRLCK, F_SETLK) &&
	    pread(registry, &started, sizeof(started), 0) > 0 && started > 0 &&
	    started == daemon_pid() && !has_sessions()) {
		kill(started, SIGTERM);
		/* The next run could not start a daemon while this one still has its files. */
		for (int step = 0; step < STOP_STEPS && daemon_pid() == started; step++)
			usleep(STOP_STEP_US);
		(void)!ftruncate(registry, 0);
	}
	close(registry);
	registry = -1;
}
