/*
 * A signal that was sent to iprof alone must be passed on; one that was sent to its process group
 * or to the whole job has reached the application already. The signal itself does not say which.
 * So a helper process runs beside iprof: what it also received was not for iprof alone.
 * It also watches a stopped application while iprof is stopped too.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

struct signal_helper {
	pid_t pid; /* below 0 if it could not be started */
	int socket;
};

/* The signals must be blocked. The helper ends when iprof does, in whatever way. */
struct signal_helper signal_helper_start(void);
/* `arrived_ns` is when iprof got it; the helper's copy may come a little later. */
bool signal_helper_also_received(const struct signal_helper *helper, int signal,
				 uint64_t arrived_ns);
/* Until the next request, the helper sends iprof SIGCONT whenever that process is not stopped.
 * 0 asks for nothing. False if there is no helper. */
bool signal_helper_watch(const struct signal_helper *helper, pid_t stopped);
void signal_helper_stop(const struct signal_helper *helper);
