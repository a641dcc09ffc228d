#include "xprof/record/launch/signal_helper.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "utils/format/clock.h"
#include "xprof/base/process_status.h"
#include "xprof/base/waiting.h"

/* A batch system signals a job's processes one after another. */
#define SPREAD_NS 50000000
#define WATCH_PERIOD_MS 50

/* The answer is the same, with `received` set. */
struct request {
	uint64_t until_ns; /* how long to wait for the signal; it also tells requests apart */
	int signal;	   /* 0 if there is no question, and then no answer */
	pid_t watched;
	int received;
	int unused;
};

/* Returns false also for one that `ignored_sender` sent. */
static bool take_signal(int signal, uint64_t until_ns, pid_t ignored_sender)
{
	uint64_t now = clock_monotonic_ns();
	struct timespec wait = { 0, until_ns > now ? (long)(until_ns - now) : 0 };
	siginfo_t info;
	sigset_t set;

	sigemptyset(&set);
	sigaddset(&set, signal);
	return sigtimedwait(&set, &info, &wait) == signal &&
	       (info.si_code != SI_USER || info.si_pid != ignored_sender);
}

static void watch(pid_t stopped, pid_t iprof, int socket)
{
	struct process_status status;

	while (poll(&(struct pollfd){ socket, POLLIN, 0 }, 1, WATCH_PERIOD_MS) <= 0)
		if (!process_status_read(stopped, &status) || !status.is_stopped)
			kill(iprof, SIGCONT);
}

static _Noreturn void serve(pid_t iprof, int socket)
{
	struct request request;

	/* `pkill iprof` must not reach the helper,
	 * or it would look like a signal to the whole job. */
	prctl(PR_SET_NAME, "thapi-witness");
	memset(program_invocation_name, ' ', strlen(program_invocation_name));
	for (int standard = STDIN_FILENO; standard <= STDERR_FILENO; standard++)
		if (standard != socket)
			close(standard);
	while (read(socket, &request, sizeof(request)) == sizeof(request)) {
		if (request.watched)
			watch(request.watched, iprof, socket);
		if (!request.signal)
			continue;
		request.received = take_signal(request.signal, request.until_ns, iprof);
		send(socket, &request, sizeof(request), MSG_NOSIGNAL);
	}
	_exit(0);
}

struct signal_helper signal_helper_start(void)
{
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends))
		return (struct signal_helper){ -1, -1 };

	pid_t iprof = getpid();
	pid_t pid = fork();

	if (pid == 0) {
		close(ends[0]);
		serve(iprof, ends[1]);
	}
	close(ends[1]);
	return (struct signal_helper){ pid, ends[0] };
}

static bool tell(const struct signal_helper *helper, struct request request)
{
	return send(helper->socket, &request, sizeof(request), MSG_NOSIGNAL | MSG_DONTWAIT) > 0;
}

static bool ask(const struct signal_helper *helper, int signal, uint64_t until_ns)
{
	struct wait wait = { .limit_ns = SECOND_NS };
	struct request answer;

	if (!tell(helper, (struct request){ .signal = signal, .until_ns = until_ns }))
		return false;
	/* An answer may be to an earlier question, which iprof gave up on. */
	while (wait_for_input(&wait, helper->socket) &&
	       read(helper->socket, &answer, sizeof(answer)) == sizeof(answer))
		if (answer.signal == signal && answer.until_ns == until_ns)
			return answer.received;
	return false;
}

bool signal_helper_also_received(const struct signal_helper *helper, int signal,
				 uint64_t arrived_ns)
{
	if (!ask(helper, signal, arrived_ns + SPREAD_NS))
		return false;
	/* `timeout` signals its child and then the group: that is one signal, not two.
	 * Real-time signals are never merged. */
	if (signal < SIGRTMIN && take_signal(signal, 0, -1))
		ask(helper, signal, 0);
	return true;
}

bool signal_helper_watch(const struct signal_helper *helper, pid_t stopped)
{
	return tell(helper, (struct request){ .watched = stopped });
}

void signal_helper_stop(const struct signal_helper *helper)
{
	if (helper->socket >= 0)
		close(helper->socket);
	if (helper->pid > 0)
		child_kill(helper->pid);
}
