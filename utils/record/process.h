/* Who this process is in the run, and what it was at its start. */
#pragma once

#include <stdbool.h>

#include "utils/format/counters.h"
#include "utils/format/losses.h"

/* When it joins the run. */
void process_remember_start(void);
/* False in a child of vfork() or clone(), which has its parent's records. */
bool process_owns_its_records(void);

/* Its id in iprof's pid namespace, or else a made-up one. It takes no lock. */
uint32_t process_id(void);
/* 0 if it is iprof's, or unknown. Valid after process_id(). */
uint64_t process_pid_namespace(void);

/* What its threads are called until they are named. */
const char *process_first_name(void);
/* A change of user or root directory, if that is why a file failed with `error`; else `cause`. */
enum loss_cause process_explain_failure(enum loss_cause cause, int error);
