/* A backend's own notes for the report. Unlike a remark, one has a code and can be taken back. */
#pragma once

#include <stdbool.h>

#include "utils/base/compiler.h"
#include "utils/format/counters.h"

/* A static variable, of which only the first three members are set. */
struct caveat {
	const char *code; /* without spaces; docs/reports.md lists it */
	const char *sentence;
	bool is_loss; /* it makes the run incomplete */
	/* Private. */
	bool holds;
	struct gap_record *record;
	struct caveat *next;
};

/* The report has the note if it holds when the process ends. Cheap if nothing changes. */
void caveat_set(struct caveat *caveat, bool holds) SHARED(caveat_set);
