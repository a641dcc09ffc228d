/* Names a run's stacks once, and keeps the names in its directory. */
#pragma once

#include "xprof/store/run/run.h"

/* Reads those that are stored, and names and stores the run's raw ones that are not. */
void stacks_prepare(struct run *run);
