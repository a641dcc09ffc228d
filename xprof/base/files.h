/* Whole files. The functions set errno when they return false. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct file_content {
	char *bytes; /* the caller frees them */
	size_t size;
};

/* A copy and not a mapping, since a process may still be writing the file. */
bool file_read(const char *path, struct file_content *content);
bool file_read_at(int directory, const char *path, struct file_content *content);
/* In the arena, with a NUL after it. NULL on failure; `size` may be NULL. */
char *file_read_text(const char *path, size_t *size);
bool file_write_at(int file, const char *bytes, size_t size, uint64_t offset);
/* The file must be new, and is private to the user. Nothing is left of it after a failure. */
bool file_create(const char *path, const void *bytes, size_t size);
/* Shared and writable. NULL unless it is the user's own, and of that size. */
void *file_map(const char *path, size_t size);
/* So that a reader sees the old content or the new, and never a part. */
bool file_replace(const char *directory, const char *name, const void *bytes, size_t size);
/* For a disk with no room for a second file. A reader may see a mixture while it is written. */
bool file_overwrite(int directory, const char *path, const void *bytes, size_t size);
/* Replaces it, or overwrites it if there is no room for a copy, so that a run that has filled the
 * disk can still be finished. */
bool file_update(const char *directory, const char *name, const void *bytes, size_t size);
/* A descriptor of a new file in $TMPDIR, which has no name; or -1. */
int file_temporary(void);
/* "a temporary file in '/tmp' failed: ..." */
const char *file_temporary_problem(int error);
bool error_is_lack_of_room(int error);
uint64_t content_hash(const char *bytes, size_t size);
