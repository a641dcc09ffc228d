#pragma once

#include <stdbool.h>

/*
 * Finds the file that a command name runs, as a shell would; ends iprof if there is none. Warns
 * about a program that cannot be traced, whose children still can.
 */
const char *command_find(const char *name);
/* In PATH or as a file. */
bool command_exists(const char *name);
