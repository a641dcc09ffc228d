/* The notes that a run calls for. */
#pragma once

#include "xprof/model/notes/notes.h"
#include "xprof/model/tables/tally.h"

struct notes notes_gather(const struct run *run, const struct tally *tally);

/* Of one kind, such as one for each process or file. */
#define MAX_NOTES_ALIKE 10

/* How the processes ended, or where they are now. */
void notes_on_processes(struct notes *notes, const struct run *run);
/* What could not be recorded or read. */
void notes_on_losses(struct notes *notes, const struct run *run, const struct tally *tally);
/* What kept --sample from reading its counters. */
void notes_on_sensors(struct notes *notes, const struct run *run);
/* What the toggle, the filters and the ranges left out. */
void notes_on_scope(struct notes *notes, const struct run *run, const struct tally *tally);
