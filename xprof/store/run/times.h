#pragma once

#include "xprof/store/run/run.h"

/* After its control file and counters are read: the run's wall time and its recorded time. */
void run_find_times(struct run *run);
