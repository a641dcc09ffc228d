/* The reports that the options ask for, on a run that has just ended or on a kept one. */
#pragma once

#include "xprof/cli/options.h"
#include "xprof/render/output.h"
#include "xprof/reports/timeline/timeline.h"

struct outputs {
	struct output report;
	struct output timeline;
	struct output flamegraph;
};

/* Ends iprof if one cannot be written. */
struct outputs outputs_open(const struct options *options);
void outputs_close(struct outputs outputs);

/* False if the run is damaged or a report could not be written. */
bool analyse(struct run *run, backend_list shown, const struct options *options,
	     const struct outputs *outputs);

/* The steps of that, which a job takes too. */
struct timeline *analysis_begin_timeline(const struct outputs *outputs);
bool analysis_finish_timeline(struct timeline *timeline, const struct options *options,
			      const struct outputs *outputs);
bool analysis_write_flamegraph(const struct run *run, backend_list shown,
			       const struct options *options, const struct outputs *outputs);
