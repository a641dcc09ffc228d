/* An iprof that is one rank of a job. One of them waits for the others, and reports. */
#pragma once

#include "xprof/cli/options.h"
#include "xprof/record/ranks/launcher.h"

/* Returns only if --traced-ranks has this rank. Else the process becomes the application. */
void rank_become_application_if_untraced(const struct membership *me,
					 const struct options *options);
/* Returns the exit status. */
int rank_profile(const struct membership *me, const struct options *options);
