/* Finds a run's processes that are still alive, by the variable in their environment. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

/* `directory` is absolute. */
bool process_is_in_run(pid_t pid, const char *directory);
/* Those with an id over `above`, other than helpers that end along with the command. */
int survivors_count(pid_t above, const char *directory);
