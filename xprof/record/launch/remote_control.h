/* --control: switches a running application through the control file, which its wrappers watch. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

/* Ends iprof on failure. */
void remote_control(pid_t pid, bool start);
