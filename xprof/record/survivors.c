#include "xprof/record/survivors.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "utils/format/control.h"
#include "xprof/base/process_status.h"
#include "xprof/store/run/liveness.h"

#define GRACE_STEPS 10
#define GRACE_STEP_NS 10000000

static pid_t found_last;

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
		nanosleep(&(struct timespec){ 0, GRACE_STEP_NS }, NULL);
		count = count_after(above, directory);
	}
	return count;
}

bool survivors_exist(const char *directory)
{
	return (found_last && process_is_in_run(found_last, directory)) ||
	       count_after(0, directory);
}
