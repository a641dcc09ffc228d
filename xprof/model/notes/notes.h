/* What a reader must know before trusting the numbers. */
#pragma once

#include "xprof/model/tables/tally.h"

struct note {
	const char *code; /* for scripts: it never changes, and docs/reports.md lists it */
	const char *line;
};

struct notes {
	bool complete;
	ARRAY(struct note) all;
};

struct notes notes_gather(const struct run *run, const struct tally *tally);

void note(struct notes *notes, const char *code, const char *text);
void incomplete(struct notes *notes, const char *code, const char *reason);
/* Of the notes from `first` on, keeps about `limit`, and says how many more there are. */
void notes_shorten(struct notes *notes, size_t first, size_t limit);
const char *counted(uint64_t count, const char *one, const char *several);

/* Of one kind, such as one for each process or file. */
#define MAX_NOTES_ALIKE 10

/* How the processes ended, or where they are now. */
void notes_on_processes(struct notes *notes, const struct run *run);
/* What could not be recorded or read. */
void notes_on_losses(struct notes *notes, const struct run *run, const struct tally *tally);
/* What the toggle, the filters and the ranges left out. */
void notes_on_scope(struct notes *notes, const struct run *run, const struct tally *tally);
