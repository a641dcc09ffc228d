/* Where iprof is installed, and the environment that it gives the application. */
#pragma once

#include "xprof/store/run/backends.h"

typedef ARRAY(const char *) library_list;

/* The core, and then the backends, which come before it in LD_PRELOAD. Ends iprof if one is
 * unusable. */
library_list environment_find_libraries(backend_list backends);
/* Ends iprof if it was built without the add-on for --hash-transfers. */
void environment_require_hasher(void);
/* Has the APIs that load a tool themselves load their backend, unless they already have one.
 * Changes this process's environment. */
void environment_inject(backend_list backends);
/* Likewise; call it in the child. */
void environment_apply(library_list libraries, const char *run_directory);
