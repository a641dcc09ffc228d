#include "xprof/record/lttng/daemon.h"

#include <errno.h>
#include <fcntl.h>
#include <lttng/lttng.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "xprof/base/files.h"
#include "xprof/base/memory.h"
#include "xprof/base/process_status.h"
#include "xprof/record/lttng/requests.h"

#define START_LIMIT_NS (10 * SECOND_NS)
#define STOP_LIMIT_NS (5 * SECOND_NS)
#define STUCK_STOP_LIMIT_NS (SECOND_NS / 2)
/* Another iprof may be starting or stopping the daemon. */
#define LOCK_LIMIT_NS (15 * SECOND_NS)

/* Locks on single bytes of a file, which holds the daemon's pid if an iprof started it. */
enum { BYTE_CHANGING, BYTE_USING };

static int registry = -1;

static const char *daemon_directory(void)
{
	const char *home = getenv("LTTNG_HOME") ? getenv("LTTNG_HOME") : getenv("HOME");

	return getuid() == 0 ? "/var/run/lttng" : format_text("%s/.lttng", home ? home : "");
}

static bool lock(int byte, short type)
{
	return !fcntl(registry, F_SETLK,
		      &(struct flock){ .l_type = type, .l_start = byte, .l_len = 1 });
}

/* Returns NULL, or what went wrong. */
static const char *lock_for_change(void)
{
	struct wait wait = { .limit_ns = LOCK_LIMIT_NS };

	while (!lock(BYTE_CHANGING, F_WRLCK)) {
		if (errno != EAGAIN && errno != EACCES)
			return format_text("%s; set LTTNG_HOME to a local directory",
					   strerror(errno));
		if (!wait_goes_on(&wait, -1))
			return format_text("another iprof holds it, and %s", wait_why_over(&wait));
	}
	return NULL;
}

static const char *pid_file(void)
{
	return format_text("%s/lttng-sessiond.pid", daemon_directory());
}

static const char *check_alive(void)
{
	return lttng_session_daemon_alive() == 1
		       ? NULL
		       : "lttng-sessiond did not start; run it by itself to see why";
}

static pid_t daemon_pid(void)
{
	const char *text = file_read_text(pid_file(), NULL);

	return text ? (pid_t)strtol(text, NULL, 10) : 0;
}

/* With --background it returns once it is ready, in a session of its own. */
static const char *start_daemon(void)
{
	char *arguments[] = { "lttng-sessiond", "--background", "--no-kernel", NULL };
	posix_spawn_file_actions_t actions;
	pid_t starter;
	struct wait wait = { .limit_ns = START_LIMIT_NS };

	posix_spawn_file_actions_init(&actions);
	for (int file = STDIN_FILENO; file <= STDERR_FILENO; file++)
		posix_spawn_file_actions_addopen(&actions, file, "/dev/null", O_RDWR, 0);

	int error = posix_spawnp(&starter, arguments[0], &actions, NULL, arguments, environ);

	posix_spawn_file_actions_destroy(&actions);
	if (error)
		return format_text("cannot run lttng-sessiond (Debian: lttng-tools): %s",
				   strerror(error));
	if (!wait_for_child(&wait, starter, NULL))
		return format_text("the start of lttng-sessiond %s", wait_why_over(&wait));

	const char *problem = request_run(check_alive).problem;

	if (problem)
		return problem;

	pid_t pid = daemon_pid();

	debug("started lttng-sessiond as process %d", pid);
	return pwrite(registry, &pid, sizeof(pid), 0) == sizeof(pid) ? NULL : strerror(errno);
}

static void close_registry(void)
{
	if (registry >= 0)
		close(registry);
	registry = -1;
}

const char *daemon_acquire(void)
{
	const char *path = format_text("%s/thapi-users", daemon_directory());

	mkdir(daemon_directory(), 0755);
	registry = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600);

	const char *problem = registry < 0 ? format_text("%s; set LTTNG_HOME to a local directory",
							 strerror(errno))
					   : lock_for_change();

	if (problem) {
		close_registry();
		return format_text("cannot lock '%s': %s", path, problem);
	}
	/* Whoever locks this for writing has the other byte too. */
	lock(BYTE_USING, F_RDLCK);

	struct request_result alive = request_run(check_alive);

	problem = alive.problem && !alive.daemon_is_silent ? start_daemon() : alive.problem;
	lock(BYTE_CHANGING, F_UNLCK);
	if (problem)
		close_registry();
	return problem;
}

static const char *check_unused(void)
{
	struct lttng_session *sessions = NULL;
	int count = lttng_list_sessions(&sessions);

	free(sessions);
	return count ? "it may have sessions" : NULL;
}

static bool is_alive(pid_t pid)
{
	struct process_status status;

	return process_status_read(pid, &status) && !status.has_ended;
}

/* The next run could not start a daemon while this one still has its files. */
static void stop_daemon(pid_t pid, uint64_t limit_ns)
{
	struct wait wait = { .limit_ns = limit_ns };

	kill(pid, SIGTERM);
	while (daemon_pid() == pid && wait_goes_on(&wait, -1))
		;
	if (daemon_pid() != pid)
		return;
	debug("killing lttng-sessiond, which does not end");
	/* Its consumers are in its process group. */
	kill(getpgid(pid) == pid ? -pid : pid, SIGKILL);
	wait = (struct wait){ .limit_ns = SECOND_NS };
	while (is_alive(pid) && wait_goes_on(&wait, -1))
		;
	unlink(pid_file());
}

void daemon_release(bool is_stuck)
{
	pid_t started = 0;

	if (registry >= 0 && !lock_for_change() && lock(BYTE_USING, F_WRLCK) &&
	    pread(registry, &started, sizeof(started), 0) > 0 && started > 0 &&
	    started == daemon_pid() && !request_run(check_unused).problem) {
		stop_daemon(started, is_stuck ? STUCK_STOP_LIMIT_NS : STOP_LIMIT_NS);
		(void)!ftruncate(registry, 0);
	}
	close_registry();
}
