/* The variables that load the tracer into the application. */
#pragma once

/* Relative to iprof's own file, so that an installed tree can be moved. */
const char *environment_installed(const char *from_bindir);
/* Ends iprof if it is unusable. */
const char *environment_find_library(void);
/* Changes this process's environment; call it in the child. */
void environment_apply(const char *library, const char *run_directory);
