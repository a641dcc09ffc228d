/* What a reader must know before trusting the numbers. */
#pragma once

#include "xprof/tally/tally.h"

struct notes {
	bool complete;
	ARRAY(const char *) lines;
};

struct notes notes_gather(const struct run *run, const struct tally *tally);

void note(struct notes *notes, const char *text);
void incomplete(struct notes *notes, const char *reason);
const char *counted(uint64_t count, const char *one, const char *several);
/* What the toggle, the filters and the ranges left out. */
void notes_on_scope(struct notes *notes, const struct run *run, const struct tally *tally);
