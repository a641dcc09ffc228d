/* What /proc tells anybody about a process. Nothing here allocates from an arena. */
#pragma once

#include <dirent.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/types.h>

struct process_status {
	bool is_stopped;
	bool has_ended;	  /* and waits for its parent to notice */
	uint64_t started; /* in clock ticks since the boot */
	pid_t parent, session;
	bool is_copy;		 /* it has run no program since its fork */
	uint64_t children_ticks; /* the CPU time of those that it has waited for */
	uint64_t resident_pages;
};

/* One of its files, or NULL. */
FILE *process_open(pid_t pid, const char *name);
/* False if there is no such process, or it is hidden. */
bool process_status_read(pid_t pid, struct process_status *status);
/* For reading it often: a descriptor, or -1. It stays with that process even if its id is reused.
 */
int process_status_open(pid_t pid);
bool process_status_reread(int file, struct process_status *status);
/* The id that it has in its own pid namespace. */
pid_t process_own_id(pid_t pid);
/* Returns the next process of an open /proc, or 0. */
pid_t process_next(DIR *processes);
