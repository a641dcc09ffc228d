#include "xprof/launch/mover.h"

#include <ftw.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "utils/format/clock.h"
#include "xprof/launch/mirror.h"
#include "xprof/memory.h"
#include "xprof/survivors.h"

#define PAUSE_MS 50
#define ORPHAN_PAUSE_SECONDS 1
#define SNAPSHOT_PERIOD_NS 5000000000ull
/* A larger job takes fewer snapshots,
 * so that the file system gets as many as from one of this size. */
#define LARGE_JOB 1000

enum order { ORDER_HURRY = 1, ORDER_FINISH };

struct answer {
	int error;
	bool stays;
};

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
	(void)status;
	(void)kind;
	(void)place;
	return remove(path);
}

/* Scratch is kept if it has what the run's directory lacks. */
static struct answer move_all(const struct mover *mover, bool is_last)
{
	int error = mirror_update(MIRROR_ALL);

	if (is_last && !error)
		nftw(mover->scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
	return (struct answer){ error, !is_last };
}

/* Returns 0 if iprof has gone. */
static enum order move_until_the_end(const struct mover *mover, int socket)
{
	uint64_t period = SNAPSHOT_PERIOD_NS *
			  (mover->job_size > LARGE_JOB ? mover->job_size : LARGE_JOB) / LARGE_JOB;
	uint64_t next_period = period / 16;
	uint64_t due = 0;
	char order = 0;

	while (order != ORDER_FINISH) {
		bool is_due = order == ORDER_HURRY || clock_monotonic_ns() >= due;

		mirror_update(is_due ? MIRROR_SNAPSHOT : MIRROR_FULL_PACKETS);
		if (is_due) {
			due = clock_monotonic_ns() + next_period;
			next_period = next_period < period / 2 ? next_period * 2 : period;
		}
		order = 0;
		if (poll(&(struct pollfd){ socket, POLLIN, 0 }, 1, PAUSE_MS) > 0 &&
		    read(socket, &order, 1) <= 0)
			return 0;
	}
	return ORDER_FINISH;
}

/* A launcher kills a rank's whole process group, and waits for whoever has its pipes. */
static int detach(int socket)
{
	sigset_t all;

	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, NULL);
	setsid();
	prctl(PR_SET_NAME, "thapi-mover");
	dup2(socket, STDIN_FILENO);
	if (syscall(SYS_close_range, STDOUT_FILENO, ~0u, 0))
		for (int file = STDOUT_FILENO; file < FD_SETSIZE; file++)
			close(file);
	return STDIN_FILENO;
}

static _Noreturn void serve(const struct mover *mover, int socket)
{
	struct answer answer = { mirror_open(mover->scratch, mover->run_directory, mover->is_ring),
				 false };

	if (!answer.error && !move_until_the_end(mover, socket))
		mirror_update(MIRROR_SNAPSHOT);
	if (!answer.error)
		answer = move_all(mover, !survivors_count(0, mover->scratch));
	send(socket, &answer, sizeof(answer), MSG_NOSIGNAL);
	while (answer.stays) {
		sleep(ORPHAN_PAUSE_SECONDS);
		if (survivors_count(0, mover->scratch))
			mirror_update(MIRROR_SNAPSHOT);
		else
			answer = move_all(mover, true);
	}
	_exit(0);
}

void mover_start(struct mover *mover)
{
	int ends[2];

	mover->pid = mover->socket = -1;
	if (!mover->scratch || socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends))
		return;
	mover->pid = fork();
	if (mover->pid == 0)
		serve(mover, detach(ends[1]));
	close(ends[1]);
	mover->socket = ends[0];
}

static bool give(const struct mover *mover, char order)
{
	return mover->scratch && send(mover->socket, &order, 1, MSG_NOSIGNAL | MSG_DONTWAIT) == 1;
}

void mover_hurry(const struct mover *mover)
{
	give(mover, ORDER_HURRY);
}

const char *mover_finish(const struct mover *mover)
{
	struct answer answer = { 0, false };

	if (!mover->scratch)
		return NULL;
	/* If the helper is gone, or was never there, its work is done here. */
	if (!give(mover, ORDER_FINISH) ||
	    read(mover->socket, &answer, sizeof(answer)) != sizeof(answer)) {
		answer.error = mirror_open(mover->scratch, mover->run_directory, mover->is_ring);
		answer = answer.error ? answer
				      : move_all(mover, !survivors_count(0, mover->scratch));
	}
	if (mover->pid > 0 && !answer.stays)
		waitpid(mover->pid, NULL, 0);
	return answer.error ? format_text("%s; the rest is in '%s'", strerror(answer.error),
					  mover->scratch)
			    : NULL;
}
