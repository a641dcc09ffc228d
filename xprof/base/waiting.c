#include "xprof/base/waiting.h"

#include <poll.h>
#include <signal.h>
#include <sys/wait.h>

#include "utils/format/clock.h"
#include "xprof/base/interrupts.h"
#include "xprof/base/memory.h"

#define SHORTEST_PAUSE_NS 20000
#define LONGEST_PAUSE_NS 50000000
/* An interrupted wait lasts this long, so that what is about to finish can. */
#define INTERRUPTED_LIMIT_NS SECOND_NS

bool wait_goes_on(struct wait *wait, int file)
{
	uint64_t now = clock_monotonic_ns();
	uint64_t progress = wait->progress ? wait->progress(wait->context) : 0;

	if (!wait->start_ns)
		wait->start_ns = wait->latest_ns = now;
	/* A long gap means that iprof was suspended, and as a rule what it waits for was too. */
	wait->idle_ns += now - wait->latest_ns < SECOND_NS ? now - wait->latest_ns : SECOND_NS;
	wait->latest_ns = now;
	if (progress != wait->latest_progress)
		wait->idle_ns = 0;
	wait->latest_progress = progress;
	wait->was_interrupted = interrupts_take() && now - wait->start_ns >= INTERRUPTED_LIMIT_NS;
	if (wait->was_interrupted || wait->idle_ns >= wait->limit_ns)
		return false;

	uint64_t pause = SHORTEST_PAUSE_NS + (now - wait->start_ns) / 8;

	if (file >= 0 || pause > LONGEST_PAUSE_NS)
		pause = LONGEST_PAUSE_NS;
	ppoll(&(struct pollfd){ file, POLLIN, 0 }, 1, &(struct timespec){ 0, (long)pause }, NULL);
	return true;
}

bool wait_for_input(struct wait *wait, int file)
{
	while (poll(&(struct pollfd){ file, POLLIN, 0 }, 1, 0) <= 0)
		if (!wait_goes_on(wait, file))
			return false;
	return true;
}

bool wait_and_reap(struct wait *wait, pid_t child, int *status)
{
	while (!waitpid(child, status, WNOHANG))
		if (!wait_goes_on(wait, -1))
			return false;
	return true;
}

bool wait_for_child(struct wait *wait, pid_t child, int *status)
{
	if (wait_and_reap(wait, child, status))
		return true;
	child_kill(child);
	return false;
}

const char *wait_why_over(const struct wait *wait)
{
	return wait->was_interrupted ? "had not finished when iprof was interrupted"
				     : format_text("made no progress for %u s",
						   (unsigned)(wait->limit_ns / SECOND_NS));
}

/* Even SIGKILL does not end a process that a file system holds. */
void child_kill(pid_t child)
{
	kill(child, SIGKILL);
	wait_and_reap(&(struct wait){ .limit_ns = SECOND_NS }, child, NULL);
}
