/* Where runs are kept. A failure here ends iprof. */
#pragma once

#include <stdbool.h>

/* Makes `wanted`, or else a new directory in the default place. Returns its absolute path. */
const char *run_directory_create(const char *wanted);
/* For a run that never started. */
void run_directory_remove(const char *directory, bool is_scratch);
const char *run_directory_newest(void);
/* `alternative` is the option that does without it. */
const char *run_default_place(const char *alternative);
/* Ranks cannot try one name after another, so this has the microseconds too. */
const char *run_name_for_job(void);

/* The present, as in a run's name: 2026-01-31T10:06:02+01:00. */
const char *run_timestamp(void);
