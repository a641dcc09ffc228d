/* What a reader must know before trusting the numbers. */
#pragma once

#include "xprof/tally/tally.h"

struct notes {
	bool complete;
	ARRAY(const char *) lines;
};

struct notes notes_gather(const struct run *run, const struct tally *tally);

/* For scope_notes.c, which says what the toggle, the filters and the ranges left out. */
void note(struct notes *notes, const char *text);
const char *counted(uint64_t count, const char *one, const char *several);
void notes_on_scope(struct notes *notes, const struct run *run, const struct tally *tally);
