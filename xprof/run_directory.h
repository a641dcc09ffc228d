/* Where runs are kept. A failure here ends iprof. */
#pragma once

/* Makes `wanted`, or else a new directory in the default place. Returns its absolute path. */
const char *run_directory_create(const char *wanted);
/* For a run that never started. */
void run_directory_remove(const char *directory);
const char *run_directory_newest(void);

/* The present, as in a run's name: 2026-01-31T10:06:02+01:00. */
const char *run_timestamp(void);
