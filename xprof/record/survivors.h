/* Finds a run's processes that are still alive. Every `directory` is absolute, and is where they
 * record. The mover asks for as long as a process lives, so nothing here is allocated for good. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

/* Those with an id over `above`, other than helpers that end along with the command. */
int survivors_count(pid_t above, const char *directory);
/* Whether there is one. This is quick for as long as the one that it found last is alive. */
bool survivors_exist(const char *directory);
/* True if the kernel says that some process has that file of the run open or mapped for writing.
 * Not every file system can tell. */
bool survivors_write_to(int directory, const char *path);
