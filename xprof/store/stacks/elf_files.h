#pragma once

#include "xprof/store/run/stacks.h"

/* A new descriptor of the file as it ran, or -1 if it is gone or has changed.
 * "[vdso]" is iprof's own. */
int elf_file_open(const struct code_file *file);
/* Equal arguments give one file. */
const struct code_file *elf_file_named(const char *path, uint64_t changed_ns);
/* 0 if it does not exist. */
uint64_t elf_file_changed_ns(const char *path);
