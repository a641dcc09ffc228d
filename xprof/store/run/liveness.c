#include "xprof/store/run/liveness.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <time.h>
#include <unistd.h>

#include "utils/format/pid_namespace.h"
#include "xprof/base/files.h"
#include "xprof/base/process_status.h"

/* Ample for an exec to finish. */
#define EXEC_NS 10000000

enum membership { OUTSIDE, INSIDE, UNDECIDED };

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

bool process_is_in_run(pid_t pid, const char *directory)
{
	enum membership membership = membership_of(pid, directory);

	if (membership != UNDECIDED)
		return membership == INSIDE;
	nanosleep(&(struct timespec){ 0, EXEC_NS }, NULL);
	return membership_of(pid, directory) == INSIDE;
}

static bool runs_in_its_namespace(const struct process_record *record, const char *directory)
{
	DIR *processes = opendir("/proc");
	bool found = false;
	char path[48];

	for (pid_t pid; processes && !found && (pid = process_next(processes));) {
		snprintf(path, sizeof(path), "/proc/%d/ns/pid", pid);
		found = (!record->pid_namespace ||
			 pid_namespace_at(path) == record->pid_namespace) &&
			(uint32_t)process_own_id(pid) == record->own_pid &&
			process_is_in_run(pid, directory);
	}
	if (processes)
		closedir(processes);
	return found;
}

bool process_is_running(const struct run *run, const struct counters_header *header,
			const struct process_record *record)
{
	const char *directory =
		run->description.scratch ? run->description.scratch : run->directory;

	if (header->exited)
		return false;
	if (record && header->pid > FIRST_STAND_IN_PID)
		return runs_in_its_namespace(record, directory);
	return process_is_in_run((pid_t)header->pid, directory);
}
