/*
 * Copies single files from scratch to the run's directory, so that a copy can be read at any
 * instant, and remembers how far each has come. Paths are relative to both. The mover runs for as
 * long as the application does, so nothing here is allocated for good.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "xprof/base/files.h"

extern int copies_scratch; /* the directory's descriptor */
extern int copies_error;   /* the errno value of the first failure since this was set to 0 */

/* `progress` is added to as the work goes on. Returns an errno value. */
int copies_open(const char *scratch, const char *run_directory, volatile uint64_t *progress);
/* Notes errno unless `succeeded`, which it returns. */
bool copies_check(bool succeeded);

/* The bytes are NULL if there is no such file. */
struct file_content copies_read(const char *path);
bool copy_exists(const char *path);

/* These return whether the copy is up to date. The first frees the bytes. */
bool copy_content(const char *path, struct file_content content);
bool copy_growing_file(const char *path);
bool copy_packets(const char *path);
void copy_directory(const char *path);

/* For a file whose copy is final. */
bool copies_remove_original(const char *path);
/* Removes the copies of packets that have gone from scratch by other means. */
void copies_remove_dropped_packets(void);
