#include "xprof/store/run/liveness.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "utils/format/pid_namespace.h"
#include "xprof/base/files.h"
#include "xprof/record/launch/survivors.h"

/* The line "NSpid:" has a process's id in each namespace, and ends with its own. */
static bool knows_itself_as(long pid, uint32_t own_pid)
{
	char path[48];
	struct file_content status;

	snprintf(path, sizeof(path), "/proc/%ld/status", pid);
	if (!file_read(path, &status))
		return false;

	const char *line = memmem(status.bytes, status.size, "\nNSpid:", strlen("\nNSpid:"));
	const char *end =
		line ? memchr(line + 1, '\n', status.size - (size_t)(line + 1 - status.bytes))
		     : NULL;
	const char *last = end ? memrchr(line, '\t', (size_t)(end - line)) : NULL;
	bool matches = last && strtoul(last, NULL, 10) == own_pid;

	free(status.bytes);
	return matches;
}

static bool runs_in_its_namespace(const struct process_record *record, const char *directory)
{
	DIR *processes = opendir("/proc");
	bool found = false;
	char path[48];

	for (const struct dirent *entry; processes && !found && (entry = readdir(processes));) {
		long pid = strtol(entry->d_name, NULL, 10);

		snprintf(path, sizeof(path), "/proc/%ld/ns/pid", pid);
		found = pid > 0 &&
			(!record->pid_namespace ||
			 pid_namespace_at(path) == record->pid_namespace) &&
			knows_itself_as(pid, record->own_pid) &&
			process_is_in_run((pid_t)pid, directory);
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
