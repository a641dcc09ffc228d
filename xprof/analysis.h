/* The reports that the options ask for, on a run that has just ended or on a kept one. */
#pragma once

#include "xprof/options.h"
#include "xprof/output.h"
#include "xprof/read/run.h"

struct outputs {
	struct output report;
	struct output timeline;
	struct output flamegraph;
};

/* Ends iprof if one cannot be written. */
struct outputs outputs_open(const struct options *options);
/* False if the run is damaged or a report could not be written. */
bool analyse(struct run *run, backend_list shown, const struct options *options,
	     const struct outputs *outputs);
