#include "xprof/survivors.h"

#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "utils/format/control.h"
#include "xprof/files.h"

#define GRACE_STEPS 10
#define GRACE_STEP_NS 10000000

enum membership { OUTSIDE, INSIDE, UNDECIDED };

/* The mover asks for as long as a process lives, so nothing here is allocated for good. */
static enum membership membership_of(pid_t pid, const char *directory)
{
	char entry[sizeof(RUN_DIRECTORY_VARIABLE) + PATH_MAX];
	char path[sizeof("/proc/4294967295/environ")];
	struct file_content environment;

	snprintf(entry, sizeof(entry), RUN_DIRECTORY_VARIABLE "=%s", directory);
	snprintf(path, sizeof(path), "/proc/%u/environ", (unsigned)pid);
	if (!file_read(path, &environment))
		return OUTSIDE;

	bool found = memmem(environment.bytes, environment.size, entry, strlen(entry) + 1);

	free(environment.bytes);
	/* The environment is empty for a moment during exec.
	 * Zombies and kernel threads have no exe. */
	snprintf(path, sizeof(path), "/proc/%u/exe", (unsigned)pid);
	if (!environment.size && !access(path, F_OK))
		return UNDECIDED;
	return found ? INSIDE : OUTSIDE;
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

static int count_after(pid_t above, const char *directory)
{
	DIR *processes = opendir("/proc");
	int count = 0;

	if (!processes)
		return 0;
	for (const struct dirent *entry; (entry = readdir(processes));) {
		long pid = strtol(entry->d_name, NULL, 10);

		count += pid > above && process_is_in_run((pid_t)pid, directory);
	}
	closedir(processes);
	return count;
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
