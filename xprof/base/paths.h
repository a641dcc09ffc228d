/* Directories, and paths that users give. The functions set errno when they fail. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

/* Like mkdir -p, but fails with EEXIST if the last component exists. */
bool directory_make(const char *path, mode_t mode);
/* Names that start with `ignored` do not count; it may be NULL. */
bool directory_is_empty(const char *path, const char *ignored);
/* NULL on failure. */
const char *path_absolute(const char *path);
/* The absolute path of the file that writing to `path` would make or change. NULL on failure. */
const char *path_of_file(const char *path);
/* A file of the installation, given relative to iprof's own directory. */
const char *path_installed(const char *from_bindir);
/* A shell leaves the tilde in --option=~/name. */
const char *path_expand_home(const char *path);
/* Ends iprof if another user could have planted the file, or a link on the way to it. */
void path_refuse_if_planted(const char *option, const char *path);
/* In either case of letters. */
bool path_has_ending(const char *path, const char *ending);
/* Such as "12-34": digits, the separator, digits, and no more. */
bool name_is_two_numbers(const char *name, char separator);
