/* What a reader must know before trusting the numbers. */
#pragma once

#include "xprof/tally/tally.h"

struct notes {
	bool complete;
	ARRAY(const char *) lines;
};

struct notes notes_gather(const struct run *run, const struct tally *tally);
