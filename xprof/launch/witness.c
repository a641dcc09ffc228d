#include "xprof/launch/witness.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* A batch system signals a job's processes one after another. */
#define SPREAD_MS 50
#define ANSWER_LIMIT_MS 1000

struct question {
	int signal;
	int wait_ms;
};

static bool take_signal(int signal, int wait_ms)
{
	struct timespec wait = { 0, wait_ms * 1000000L };
	sigset_t set;

	sigemptyset(&set);
	sigaddset(&set, signal);
	return sigtimedwait(&set, NULL, &wait) == signal;
}

static _Noreturn void serve(int socket)
{
	struct question question;

	/* `pkill iprof` must not reach the helper,
	 * or it would look like a signal to the whole job. */
	prctl(PR_SET_NAME, "thapi-witness");
	memset(program_invocation_name, ' ', strlen(program_invocation_name));
	for (int standard = STDIN_FILENO; standard <= STDERR_FILENO; standard++)
		if (standard != socket)
			close(standard);
	while (read(socket, &question, sizeof(question)) == sizeof(question)) {
		bool received = take_signal(question.signal, question.wait_ms);

		send(socket, &received, sizeof(received), MSG_NOSIGNAL);
	}
	_exit(0);
}

struct witness witness_start(void)
{
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends))
		return (struct witness){ -1, -1 };

	pid_t pid = fork();

	if (pid == 0) {
		close(ends[0]);
		serve(ends[1]);
	}
	close(ends[1]);
	return (struct witness){ pid, ends[0] };
}

static bool ask(const struct witness *witness, struct question question)
{
	struct pollfd answer = { witness->socket, POLLIN, 0 };
	bool received = false;

	return send(witness->socket, &question, sizeof(question), MSG_NOSIGNAL) > 0 &&
	       poll(&answer, 1, ANSWER_LIMIT_MS) > 0 &&
	       read(witness->socket, &received, sizeof(received)) > 0 && received;
}

bool witness_also_received(const struct witness *witness, int signal)
{
	if (!ask(witness, (struct question){ signal, SPREAD_MS }))
		return false;
	/* `timeout` signals its child and then the group: that is one signal, not two. */
	if (take_signal(signal, 0))
		ask(witness, (struct question){ signal, 0 });
	return true;
}

void witness_stop(const struct witness *witness)
{
	if (witness->socket >= 0)
		close(witness->socket);
	if (witness->pid > 0) {
		kill(witness->pid, SIGKILL);
		waitpid(witness->pid, NULL, 0);
	}
}
