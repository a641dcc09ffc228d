/* This process's link to the run that iprof made. */
#pragma once

#include <stdbool.h>

#include "utils/base/compiler.h"
#include "utils/format/control.h"

/* NULL until it has joined, and outside iprof. */
extern struct control *session SHARED(session);
extern bool session_counts_cycles SHARED(session_counts_cycles);
extern bool session_keeps_events SHARED(session_keeps_events);
extern HIDDEN bool session_has_subscribers;
extern bool session_reports SHARED(session_reports); /* either of those two */
extern HIDDEN bool session_is_minimal;
extern bool session_filters_work SHARED(session_filters_work);
extern HIDDEN bool session_captures_ranges;
extern HIDDEN bool session_takes_stacks;
extern bool session_hashes_transfers SHARED(session_hashes_transfers);
/* A jump cut short a change to our records, so nothing more is traced in this process. */
extern HIDDEN bool session_has_stopped;
/* NULL unless the run is sampled. */
extern HIDDEN struct switch_log *session_switch_log;

const char *session_directory(void);

/* May be called any number of times. False outside iprof. */
bool session_join(void);
/* At the process's start, while it still has the environment, the user and the root directory that
 * iprof gave it. It may never make a call, so a failure is not reported yet. */
void session_join_quietly(void);
/* 0 if a program that starts now could join, and else the errno. */
int session_try_access(void);
bool session_wants_backend(const char *name) SHARED(session_wants_backend);

/* The value of an option from a manifest; generated/backend_list.h has the names of both. */
static inline unsigned session_setting(unsigned setting)
{
	return setting_value(session->backend_settings, setting);
}

static ALWAYS_INLINE uint64_t session_ticks(void)
{
	return likely(session_counts_cycles) ? clock_cycles() : clock_monotonic_ns();
}

/* As measured from the run's start until now. */
static inline double session_ns_per_tick(void)
{
	return clock_ns_per_tick(session->start, clock_pair_now(session->clock_kind));
}

uint64_t session_ns_since(uint64_t ticks) SHARED(session_ns_since);
