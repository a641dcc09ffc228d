#include "xprof/record/scratch/ended.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "utils/format/pid_namespace.h"
#include "xprof/base/process_status.h"

/* The kernel's PID_MAX_LIMIT. */
#define MAX_PID (1u << 22)

static uint64_t run_started;
static enum { NOT_LOOKED, LOOKED, CANNOT_LOOK } state;
/* A bit for each id that a process younger than the run has, here or in its own namespace. */
static uint8_t in_use[MAX_PID / 8];

void ended_prepare(void)
{
	struct process_status status;

	/* /proc may be that of another namespace, in which this id is another process's. */
	if (process_status_read((pid_t)pid_in_proc_mount(), &status))
		run_started = status.started;
}

void ended_look_again(void)
{
	state = NOT_LOOKED;
}

static bool may_be_of_run(const struct process_status *status)
{
	return !status->has_ended && status->started >= run_started;
}

static void mark_in_use(uint32_t pid)
{
	in_use[pid % MAX_PID / 8] |= 1u << pid % 8;
}

static void look_at_all(void)
{
	DIR *processes = run_started ? opendir("/proc") : NULL;
	struct process_status status;

	state = processes ? LOOKED : CANNOT_LOOK;
	if (!processes)
		return;
	memset(in_use, 0, sizeof(in_use));
	for (pid_t pid; (pid = process_next(processes));) {
		if (process_status_read(pid, &status) && may_be_of_run(&status)) {
			mark_in_use((uint32_t)pid);
			mark_in_use((uint32_t)process_own_id(pid));
		}
	}
	closedir(processes);
}

bool process_has_ended(uint32_t pid)
{
	struct process_status status;

	if (!pid || pid >= MAX_PID)
		return false;
	/* As a rule that one process is alive, which spares looking at all. /proc may hide it. */
	if ((!kill((pid_t)pid, 0) || errno != ESRCH) &&
	    (!process_status_read((pid_t)pid, &status) || may_be_of_run(&status)))
		return false;
	if (state == NOT_LOOKED)
		look_at_all();
	return state == LOOKED && !(in_use[pid / 8] >> pid % 8 & 1);
}
