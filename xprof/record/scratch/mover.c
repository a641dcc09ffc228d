#include "xprof/record/scratch/mover.h"

#include <errno.h>
#include <ftw.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "xprof/base/memory.h"
#include "xprof/base/waiting.h"
#include "xprof/record/scratch/ended.h"
#include "xprof/record/survivors.h"

#define PAUSE_MS 50
#define SURVIVOR_PAUSE_SECONDS 1
#define SNAPSHOT_PERIOD_NS (5 * SECOND_NS)
/* A larger job takes fewer snapshots,
 * so that the file system gets as many as from one of this size. */
#define LARGE_JOB 1000
/* After so many new processes, the ended ones leave scratch without waiting for a snapshot. */
#define PROCESSES_TO_SWEEP 64
#define STALL_LIMIT_NS (10 * SECOND_NS)

enum request { REQUEST_SNAPSHOT = 1, REQUEST_FINISH };

struct answer {
	int error;
	bool stays;
};

static volatile uint64_t *removal_progress;

static int remove_entry(const char *path, UNUSED const struct stat *status, UNUSED int kind,
			UNUSED struct FTW *place)
{
	++*removal_progress;
	remove(path);
	return 0;
}

/* What the control file's counts call for. They cost no system call, so an idle run costs none. */
static void move_what_is_new(const struct mover *mover)
{
	static uint64_t known_processes;
	static uint64_t known_packets;
	uint64_t processes = __atomic_load_n(&mover->control->counter_files, __ATOMIC_ACQUIRE);
	uint64_t packets = __atomic_load_n(&mover->control->packets, __ATOMIC_ACQUIRE);

	if (processes >= known_processes + PROCESSES_TO_SWEEP) {
		run_copy_update(&mover->run, COPY_ENDED_PROCESSES);
		known_processes = processes;
	} else if (packets != known_packets) {
		/* The tally takes its room on the disk before events can fill it. */
		run_copy_update(&mover->run, known_packets ? COPY_FULL_PACKETS : COPY_SNAPSHOT);
	}
	known_packets = packets;
}

/* Until iprof says so, or has gone. */
static void move_until_the_end(const struct mover *mover, int socket)
{
	uint64_t period = SNAPSHOT_PERIOD_NS *
			  (mover->job_size > LARGE_JOB ? mover->job_size : LARGE_JOB) / LARGE_JOB;
	uint64_t next_period = period / 16;

	for (uint64_t due = 0;;) {
		char request = 0;

		if (poll(&(struct pollfd){ socket, POLLIN, 0 }, 1, due ? PAUSE_MS : 0) > 0 &&
		    (read(socket, &request, 1) <= 0 || request == REQUEST_FINISH))
			return;
		if (request != REQUEST_SNAPSHOT && clock_monotonic_ns() < due) {
			move_what_is_new(mover);
			continue;
		}
		if (request == REQUEST_SNAPSHOT)
			*mover->has_snapshot_request = false;
		run_copy_update(&mover->run, COPY_SNAPSHOT);
		due = clock_monotonic_ns() + next_period;
		next_period = next_period < period / 2 ? next_period * 2 : period;
	}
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
	const struct run_copy *run = &mover->run;

	poll(&(struct pollfd){ socket, POLLIN, 0 }, 1, -1);

	struct answer answer = { run_copy_open(run), false };

	if (!answer.error) {
		move_until_the_end(mover, socket);
		/* Before the last copy, or a process's last writes would be lost. */
		answer.stays = survivors_count(0, run->scratch);
		answer.error = run_copy_update(run, COPY_ALL);
	}
	if (answer.stays)
		run_copy_note_live_processes(run);
	send(socket, &answer, sizeof(answer), MSG_NOSIGNAL);
	/* An iprof that did not wait for the answer may be reading scratch until it hangs up. */
	for (char request; read(socket, &request, 1) > 0;)
		;
	while (answer.stays) {
		sleep(SURVIVOR_PAUSE_SECONDS);
		answer.stays = survivors_exist(run->scratch) || survivors_count(0, run->scratch);
		answer.error = run_copy_update(run, answer.stays ? COPY_SNAPSHOT : COPY_ALL);
		if (answer.stays)
			run_copy_note_live_processes(run);
	}
	removal_progress = &run->status->progress;
	/* Scratch is kept if it has what the run's directory lacks. */
	if (!answer.error)
		nftw(run->scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
	_exit(0);
}

static void start_helper(struct mover *mover)
{
	int ends[2];

	mover->pid = mover->socket = -1;
	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends))
		return;
	mover->pid = fork();
	if (mover->pid == 0)
		serve(mover, detach(ends[1]));
	close(ends[1]);
	mover->socket = ends[0];
}

void mover_start(struct mover *mover)
{
	if (!mover->run.scratch)
		return;
	mover->run.status = allocate_shared(sizeof(*mover->run.status));
	mover->has_snapshot_request = allocate_shared(sizeof(*mover->has_snapshot_request));
	ended_prepare();
	start_helper(mover);
}

void mover_cancel(const struct mover *mover)
{
	if (mover->pid > 0)
		child_kill(mover->pid);
}

static void send_request(const struct mover *mover, char request)
{
	send(mover->socket, &request, 1, MSG_NOSIGNAL | MSG_DONTWAIT);
}

/* One request at a time, so that many signals cannot fill the socket. */
void mover_request_snapshot(const struct mover *mover)
{
	if (!mover->has_snapshot_request || *mover->has_snapshot_request)
		return;
	*mover->has_snapshot_request = true;
	send_request(mover, REQUEST_SNAPSHOT);
}

static uint64_t progress_of(const void *status)
{
	return ((const struct run_copy_status *)status)->progress;
}

static struct wait wait_while_it_works(const struct mover *mover)
{
	return (struct wait){ .limit_ns = STALL_LIMIT_NS,
			      .progress = progress_of,
			      .context = mover->run.status };
}

enum ending { ANSWERED, GONE, GIVEN_UP };

static enum ending ask_to_finish(const struct mover *mover, struct wait *wait,
				 struct answer *answer)
{
	if (mover->pid < 0)
		return GONE;
	/* It may have been stopped with the job, and not continued. */
	kill(mover->pid, SIGCONT);
	send_request(mover, REQUEST_FINISH);
	*wait = wait_while_it_works(mover);
	if (!wait_for_input(wait, mover->socket))
		return GIVEN_UP;
	return read(mover->socket, answer, sizeof(*answer)) == sizeof(*answer) ? ANSWERED : GONE;
}

/* It removes scratch first. */
static void wait_for_exit(const struct mover *mover)
{
	struct wait wait = wait_while_it_works(mover);

	wait_and_reap(&wait, mover->pid, NULL);
}

/* For the report, after a failure. */
static bool is_scratch_better(const struct run_copy_status *status, enum ending ending)
{
	bool has_all_counters = !status->has_moved_a_process;

	if (status->has_copied_final_counters)
		return ending != ANSWERED && has_all_counters;
	/* A file system that has stalled would hold up the report too. */
	return ending == GIVEN_UP || has_all_counters;
}

struct mover_result mover_finish(struct mover *mover)
{
	const struct run_copy *run = &mover->run;
	struct mover_result result = { NULL, run->run_directory };
	struct answer answer = { 0, false };
	struct wait wait;

	if (!run->scratch)
		return result;

	enum ending ending = ask_to_finish(mover, &wait, &answer);

	if (ending == GONE) {
		start_helper(mover);
		answer.error = errno;
		ending = ask_to_finish(mover, &wait, &answer);
	}
	if (ending == GIVEN_UP)
		result.loss = format_text("the copying %s, and goes on in the background",
					  wait_why_over(&wait));
	else if (ending == GONE && mover->pid > 0)
		result.loss = "thapi-mover was killed";
	else if (answer.error)
		result.loss = strerror(answer.error);
	if (ending != GIVEN_UP)
		close(mover->socket);
	if (ending == ANSWERED && !answer.stays)
		wait_for_exit(mover);
	if (!result.loss)
		return result;
	result.loss = run_copy_loss(run, result.loss);
	if (is_scratch_better(run->status, ending))
		result.directory = run->scratch;
	return result;
}
