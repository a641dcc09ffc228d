#include "xprof/base/process_status.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Counted from the state, which follows the name. */
enum {
	FIELD_PARENT = 1,
	FIELD_SESSION = 3,
	FIELD_FLAGS = 6,
	FIELD_CHILDREN_USER = 13,
	FIELD_CHILDREN_SYSTEM = 14,
	FIELD_THREADS = 17,
	FIELD_STARTED = 19,
	FIELD_RESIDENT = 21
};

#define FLAG_FORK_WITHOUT_EXEC 0x40

FILE *process_open(pid_t pid, const char *name)
{
	char path[64];

	snprintf(path, sizeof(path), "/proc/%d/%s", pid, name);
	return fopen(path, "re");
}

static uint64_t field_of(const char *fields, int index)
{
	for (; fields && index; index--)
		fields = strchr(fields + 1, ' ');
	return fields ? strtoull(fields, NULL, 10) : 0;
}

int process_status_open(pid_t pid)
{
	char path[64];

	snprintf(path, sizeof(path), "/proc/%d/stat", pid);
	return open(path, O_RDONLY | O_CLOEXEC);
}

bool process_status_reread(int file, struct process_status *status)
{
	char text[1024] = "";

	if (pread(file, text, sizeof(text) - 1, 0) <= 0)
		return false;

	/* The name may hold anything, parentheses too. */
	const char *name_end = strrchr(text, ')');

	if (!name_end || !name_end[1])
		return false;

	const char *fields = name_end + 2;

	*status = (struct process_status){
		.is_stopped = fields[0] == 'T' || fields[0] == 't',
		/* The main thread of a live process may have ended. */
		.has_ended = fields[0] == 'Z' && field_of(fields, FIELD_THREADS) <= 1,
		.started = field_of(fields, FIELD_STARTED),
		.parent = (pid_t)field_of(fields, FIELD_PARENT),
		.session = (pid_t)field_of(fields, FIELD_SESSION),
		.is_copy = field_of(fields, FIELD_FLAGS) & FLAG_FORK_WITHOUT_EXEC,
		.children_ticks = field_of(fields, FIELD_CHILDREN_USER) +
				  field_of(fields, FIELD_CHILDREN_SYSTEM),
		.resident_pages = field_of(fields, FIELD_RESIDENT),
	};
	return true;
}

bool process_status_read(pid_t pid, struct process_status *status)
{
	int file = process_status_open(pid);
	bool is_read = file >= 0 && process_status_reread(file, status);

	if (file >= 0)
		close(file);
	return is_read;
}

pid_t process_own_id(pid_t pid)
{
	FILE *file = process_open(pid, "status");
	char line[512];

	if (!file)
		return pid;
	while (fgets(line, sizeof(line), file))
		if (!strncmp(line, "NSpid:\t", strlen("NSpid:\t")))
			pid = (pid_t)strtol(strrchr(line, '\t'), NULL, 10);
	fclose(file);
	return pid;
}

pid_t process_next(DIR *processes)
{
	for (const struct dirent *entry; (entry = readdir(processes));) {
		long pid = strtol(entry->d_name, NULL, 10);

		if (pid > 0)
			return (pid_t)pid;
	}
	return 0;
}
