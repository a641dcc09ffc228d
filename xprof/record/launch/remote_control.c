#include "xprof/record/launch/remote_control.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "utils/format/switch_log.h"
#include "xprof/base/files.h"
#include "xprof/base/memory.h"
#include "xprof/record/launch/window.h"

#define STARTING_TRIES 100
#define STARTING_PAUSE_NS 20000000

/* With a NUL after it. */
static struct file_content process_file(pid_t pid, const char *name)
{
	struct file_content file;

	file.bytes = file_read_text(format_text("/proc/%d/%s", pid, name), &file.size);
	if (!file.bytes)
		fail(EXIT_FAILURE, "--control: process %d: %s", pid,
		     strerror(errno == ENOENT ? ESRCH : errno));
	return file;
}

/* iprof has the control file mapped, and so has every program that the tracer is in. */
static const char *run_mapped_by(pid_t pid)
{
	char *lines = process_file(pid, "maps").bytes;

	for (char *line; (line = strsep(&lines, "\n"));) {
		char *last_slash = strrchr(line, '/');

		if (!(strstr(line, " rw-s ") || strstr(line, " ---s ")) || !last_slash ||
		    strcmp(last_slash + 1, RUN_CONTROL_FILE) != 0)
			continue;

		const char *directory = strchr(line, '/');

		*last_slash = '\0';
		if (control_map(directory))
			return directory;
	}
	return NULL;
}

static const char *run_in_environment_of(pid_t pid)
{
	static const char variable[] = RUN_DIRECTORY_VARIABLE "=";
	struct file_content file = process_file(pid, "environ");

	for (const char *entry = file.bytes; entry < file.bytes + file.size;
	     entry += strlen(entry) + 1)
		if (!strncmp(entry, variable, strlen(variable)) &&
		    control_map(entry + strlen(variable)))
			return entry + strlen(variable);
	return NULL;
}

/* A script may come here right after it has started iprof. */
static const char *run_of(pid_t pid)
{
	for (int try = 0; try < STARTING_TRIES; try++) {
		const char *directory = run_mapped_by(pid);

		if (directory || (directory = run_in_environment_of(pid)))
			return directory;
		nanosleep(&(struct timespec){ 0, STARTING_PAUSE_NS }, NULL);
	}
	fail(EXIT_FAILURE,
	     "--control: process %d is neither an iprof that is recording nor a program under one",
	     pid);
}

void remote_control(pid_t pid, bool start)
{
	struct stat status;

	if (!stat(format_text("/proc/%d", pid), &status) && status.st_uid != geteuid())
		fail(EXIT_FAILURE, "--control: process %d belongs to another user", pid);

	const char *directory = run_of(pid);
	struct control *control = control_map(directory);
	struct switch_log *log =
		file_map(format_text("%s/" RUN_SWITCH_LOG_FILE, directory), sizeof(*log));

	if (!control)
		fail(EXIT_FAILURE, "--control: the run in '%s' has gone", directory);
	if (log)
		switch_log_add(log, EVERY_PROCESS, start);

	uint32_t old = __atomic_load_n(&control->remote_state, __ATOMIC_RELAXED);

	do
		control->schedule.controls[(old / REMOTE_COUNT_UNIT + 1) % REMEMBERED_CONTROLS] =
			clock_monotonic_ns() * 2 + start;
	while (!__atomic_compare_exchange_n(&control->remote_state, &old,
					    ((old & ~(uint32_t)REMOTE_START) + REMOTE_COUNT_UNIT) |
						    (start ? REMOTE_START : 0),
					    true, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED));
	if (start && old & REMOTE_WINDOW_CLOSED)
		say("the switch is on, but nothing is recorded before --delay or after --duration");
}
