#include "xprof/survivors.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "utils/format/control.h"
#include "xprof/files.h"
#include "xprof/memory.h"

#define GRACE_STEPS 10
#define GRACE_STEP_NS 10000000

enum membership { OUTSIDE, INSIDE, UNDECIDED };

static enum membership membership_of(pid_t pid, const char *directory)
{
	const char *entry = format_text(RUN_DIRECTORY_VARIABLE "=%s", directory);
	struct file_content environment;

	if (!file_read(format_text("/proc/%d/environ", pid), &environment))
		return OUTSIDE;

	bool found = memmem(environment.bytes, environment.size, entry, strlen(entry) + 1);

	free(environment.bytes);
	/* The environment is empty for a moment during exec. Zombies and kernel threads have no
	 * exe. */
	if (!environment.size && !access(format_text("/proc/%d/exe", pid), F_OK))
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

/* Reading every process's environment would take longer than a short run does. */
static int count_after(pid_t command, const char *directory)
{
	DIR *processes = opendir("/proc");
	int count = 0;

	if (!processes)
		return 0;
	for (const struct dirent *entry; (entry = readdir(processes));) {
		long pid = strtol(entry->d_name, NULL, 10);

		count += pid > command && process_is_in_run((pid_t)pid, directory);
	}
	closedir(processes);
	return count;
}

int survivors_count(pid_t command, const char *directory)
{
	int count = count_after(command, directory);

	for (int step = 0; count && step < GRACE_STEPS; step++) {
		pause_briefly();
		count = count_after(command, directory);
	}
	return count;
}
