#include "xprof/survivors.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "utils/format/control.h"
#include "xprof/files.h"
#include "xprof/memory.h"

#define GRACE_STEPS 10
#define GRACE_STEP_NS 10000000

bool process_is_in_run(pid_t pid, const char *directory)
{
	const char *entry = format_text(RUN_DIRECTORY_VARIABLE "=%s", directory);
	struct file_content environment;

	if (!file_read(format_text("/proc/%d/environ", pid), &environment))
		return false;

	bool found = memmem(environment.bytes, environment.size, entry, strlen(entry) + 1);

	free(environment.bytes);
	return found;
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
		nanosleep(&(struct timespec){ 0, GRACE_STEP_NS }, NULL);
		count = count_after(command, directory);
	}
	return count;
}
