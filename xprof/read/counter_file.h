#pragma once

#include "xprof/read/run.h"

/* Adds every whole record of one process's file to the run. Returns NULL, or what is wrong. */
const char *counter_file_read(struct run *run, const char *path);
