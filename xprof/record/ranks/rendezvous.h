/* How a job's ranks come to one directory, with no lock and no wait. */
#pragma once

#include "xprof/record/ranks/launcher.h"
#include "xprof/record/settings.h"
#include "xprof/store/job/job.h"

/* Makes the rank's own directory in its job's. Ends iprof if it cannot. */
struct job rendezvous_join(const struct membership *self, const struct record_settings *settings);
