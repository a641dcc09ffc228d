/*
 * What SIGINT, SIGTERM, SIGHUP and SIGQUIT do to iprof once the application has ended. One that
 * comes while iprof waits for something shortens the waiting, and the report follows. Any other
 * ends the report: SIGINT at once, and the rest after a moment in which a tally can be printed.
 */
#pragma once

#include <stdbool.h>

/* `exit_status` is the application's; the signal that ended it may still be on its way to iprof. */
void interrupts_catch(int exit_status);
/* True if iprof should stop waiting. That signal then does not end the report. */
bool interrupts_take(void);
void interrupts_begin_report(const char *run_directory);
/* For a child of iprof, which then ends by SIGALRM when iprof ends, and by none of these. */
void interrupts_leave_to_parent(void);
/* A shell ends a loop on Ctrl-C only if its command died of SIGINT. So iprof does, if the
 * application did or iprof was interrupted; otherwise this returns. */
void interrupts_repeat_sigint(int application_signal);
