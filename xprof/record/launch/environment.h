/* Where iprof is installed, and the environment that it gives the application. */
#pragma once

#include "xprof/store/run/backends.h"

typedef ARRAY(const char *) library_list;

/* The tracer, and then what must come before it in LD_PRELOAD. Ends iprof if one is unusable. */
library_list environment_find_libraries(backend_list backends);
/* Has NVTX and ITT load the tracer, unless they already have a tool.
 * Changes this process's environment. */
void environment_inject(const char *tracer, backend_list backends);
/* Likewise; call it in the child. */
void environment_apply(library_list libraries, const char *run_directory);
