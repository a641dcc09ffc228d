#include "xprof/record/launch/survivors.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <time.h>
#include <unistd.h>

#include "utils/format/control.h"
#include "xprof/base/files.h"
#include "xprof/base/process_status.h"

#define GRACE_STEPS 10
#define GRACE_STEP_NS 10000000

enum membership { OUTSIDE, INSIDE, UNDECIDED };

static pid_t found_last;

/* A line of /proc/PID/maps: addresses, permissions, offset, device, inode, path. */
static bool is_mark(const char *line, const char *control, const struct stat *status)
{
	const char *permissions = strstr(line, " ---s ");
	char *at = permissions ? strchr(permissions + strlen(" ---s "), ' ') : NULL;

	if (!at)
		return false;

	unsigned long major_number = strtoul(at, &at, 16);
	unsigned long minor_number = strtoul(at + (*at == ':'), &at, 16);
	unsigned long long inode = strtoull(at, &at, 10);

	/* The path differs under another root, and the device on btrfs and overlays. */
	return (inode == status->st_ino && makedev(major_number, minor_number) == status->st_dev) ||
	       !strcmp(at + strspn(at, " "), control);
}

/* See utils/record/run_mark.c. */
static bool has_mark(pid_t pid, const char *directory)
{
	char control[PATH_MAX + sizeof(RUN_CONTROL_FILE)];
	struct stat status;
	char *line = NULL;
	size_t capacity = 0;
	bool found = false;

	snprintf(control, sizeof(control), "%s/" RUN_CONTROL_FILE, directory);

	FILE *maps = stat(control, &status) ? NULL : process_open(pid, "maps");

	if (!maps)
		return false;
	while (!found && getline(&line, &capacity, maps) > 0) {
		line[strcspn(line, "\n")] = '\0';
		found = is_mark(line, control, &status);
	}
	free(line);
	fclose(maps);
	return found;
}

/* The variable tells also of a program that the tracer is not in, but whose children it will be. */
static enum membership membership_of(pid_t pid, const char *directory)
{
	char entry[sizeof(RUN_DIRECTORY_VARIABLE) + PATH_MAX];
	char path[sizeof("/proc/4294967295/environ")];
	struct file_content environment;

	snprintf(entry, sizeof(entry), RUN_DIRECTORY_VARIABLE "=%s", directory);
	snprintf(path, sizeof(path), "/proc/%u/environ", (unsigned)pid);

	bool found = file_read(path, &environment) &&
		     memmem(environment.bytes, environment.size, entry, strlen(entry) + 1);

	free(environment.bytes);
	if (found || has_mark(pid, directory))
		return INSIDE;
	/* The environment is empty for a moment during exec.
	 * Zombies and kernel threads have no exe. */
	snprintf(path, sizeof(path), "/proc/%u/exe", (unsigned)pid);
	return !environment.size && !access(path, F_OK) ? UNDECIDED : OUTSIDE;
}

static void pause_briefly(void)
{
	nanosleep(&(struct timespec){ 0, GRACE_STEP_NS }, NULL);
}

bool process_is_in_run(pid_t pid, const char *directory)
{
	enum membership membership = membership_of(pid, directory);

	if (membership != UNDECIDED)
		return membership == INSIDE;
	pause_briefly();
	return membership_of(pid, directory) == INSIDE;
}

/* The kernel grants a lease for reading only on a file that nobody has open for writing. */
static bool refuses_lease(int directory, const char *path)
{
	int file = openat(directory, path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);

	if (file < 0)
		return false;
	/* A writer that came just now would otherwise end iprof by SIGIO. */
	fcntl(file, F_SETSIG, SIGURG);

	bool refuses = fcntl(file, F_SETLEASE, F_RDLCK) && errno == EAGAIN;

	close(file);
	return refuses;
}

bool survivors_write_to(int directory, const char *path)
{
	/* Some file systems refuse every lease. */
	return refuses_lease(directory, path) && !refuses_lease(directory, RUN_DESCRIPTION_FILE);
}

/* /proc hides a process that has made itself undumpable, or whose main thread has ended. */
static int count_writers(const char *directory)
{
	char path[PATH_MAX + NAME_MAX + 2];
	int count = 0;

	snprintf(path, sizeof(path), "%s/" RUN_COUNTERS_DIRECTORY, directory);

	DIR *files = opendir(path);
	int run = open(directory, O_PATH | O_DIRECTORY | O_CLOEXEC);

	for (const struct dirent *entry; files && run >= 0 && (entry = readdir(files));) {
		snprintf(path, sizeof(path), RUN_COUNTERS_DIRECTORY "/%s", entry->d_name);
		count += entry->d_name[0] != '.' && survivors_write_to(run, path);
	}
	if (files)
		closedir(files);
	if (run >= 0)
		close(run);
	return count;
}

static int count_after(pid_t above, const char *directory)
{
	DIR *processes = opendir("/proc");
	int count = 0;

	for (pid_t pid; processes && (pid = process_next(processes));) {
		if (pid > above && process_is_in_run(pid, directory)) {
			found_last = pid;
			count++;
		}
	}
	if (processes)
		closedir(processes);
	return count ? count : count_writers(directory);
}

int survivors_count(pid_t above, const char *directory)
{
	int count = count_after(above, directory);

	for (int step = 0; count && step < GRACE_STEPS; step++) {
		pause_briefly();
		count = count_after(above, directory);
	}
	return count;
}

bool survivors_exist(const char *directory)
{
	return (found_last && process_is_in_run(found_last, directory)) ||
	       count_after(0, directory);
}
