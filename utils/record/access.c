#include "utils/record/access.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/fsuid.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "utils/base/forks.h"
#include "utils/base/lock.h"
#include "utils/base/objects.h"
#include "utils/record/counter_file.h"
#include "utils/record/loss.h"
#include "utils/record/process.h"
#include "utils/record/session.h"

/* For some thousands of rows. What does not fit is counted as lost. */
#define ROOM_AHEAD (256u << 10)

/* glibc has it, and no header does. */
int pivot_root(const char *path, const char *old_root);

enum hooked {
	SETUID,
	SETEUID,
	SETREUID,
	SETRESUID,
	SETFSUID,
	CHROOT,
	PIVOT_ROOT,
	SETNS,
	HOOKED_COUNT
};

static const char *const names[HOOKED_COUNT] = { "setuid",   "seteuid", "setreuid",   "setresuid",
						 "setfsuid", "chroot",	"pivot_root", "setns" };
static void *real_functions[HOOKED_COUNT];

/*
 * A program that cannot open the run cannot say so. So its loss is counted beforehand, and is
 * withdrawn if it turns out that the process started none.
 */
static struct {
	enum loss_cause cause; /* 0 for none */
	int error;
	long faults_of_children;
} expected_loss;

#define REAL(function, which) \
	((__typeof__(&(function)))next_definition_once(&real_functions[which], names[which]))

/* These are often called between fork and exec, where the dynamic linker must not be. */
void access_prepare(void)
{
	for (enum hooked which = 0; which < HOOKED_COUNT; which++)
		next_definition_once(&real_functions[which], names[which]);
}

/* It grows with each child that is waited for. */
static long faults_of_children(void)
{
	struct rusage usage = { 0 };

	getrusage(RUSAGE_CHILDREN, &usage);
	return usage.ru_minflt;
}

static bool may_have_started_a_program(void)
{
	struct sigaction action;
	siginfo_t child;

	/* Children that nobody need wait for leave no sign. */
	return sigaction(SIGCHLD, NULL, &action) || action.sa_handler == SIG_IGN ||
	       action.sa_flags & SA_NOCLDWAIT ||
	       !waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) ||
	       faults_of_children() != expected_loss.faults_of_children;
}

/* The process's own counters need no file opened while they have room. */
static void before_change(void)
{
	/* Another library's constructor may come here before ours has run. */
	if (!real_functions[HOOKED_COUNT - 1])
		session_join_quietly();
	if (!session || !process_owns_its_records() || tracer_lock_is_mine())
		return;
	tracer_lock();
	counter_file_make_room(ROOM_AHEAD);
	tracer_unlock();
}

static void before_change_of_user(uid_t user)
{
	if (user != (uid_t)-1 && user != geteuid())
		before_change();
}

/* `error` is 0 if no program can be lost from here on. */
static void expect_loss(enum loss_cause cause, int error)
{
	tracer_lock();
	if (error && !expected_loss.cause) {
		loss_count(cause, error);
		expected_loss.cause = cause;
		expected_loss.error = error;
		expected_loss.faults_of_children = faults_of_children();
	} else if (!error && expected_loss.cause && !may_have_started_a_program()) {
		loss_withdraw(expected_loss.cause, expected_loss.error);
		expected_loss.cause = 0;
	}
	tracer_unlock();
}

static int after_change(enum loss_cause cause, int result)
{
	if (!session || result == -1)
		return result;

	int saved_errno = errno;
	int cancel_state;

	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);

	int error = session_try_access();

	if (process_owns_its_records() && !tracer_lock_is_mine())
		expect_loss(cause, error);
	else if (error)
		loss_count(cause, error);
	pthread_setcancelstate(cancel_state, NULL);
	errno = saved_errno;
	return result;
}

void access_note_exit(void)
{
	int saved_errno = errno;

	if (expected_loss.cause && process_owns_its_records() && !tracer_lock_is_mine())
		expect_loss(0, 0);
	errno = saved_errno;
}

static void reset_in_child(void)
{
	expected_loss.cause = 0;
}
RESET_AFTER_FORK(reset_in_child);

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
EXPORTED int setuid(uid_t user)
{
	before_change_of_user(user);
	return after_change(LOSS_PROGRAMS_OF_OTHER_USER, REAL(setuid, SETUID)(user));
}

EXPORTED int seteuid(uid_t user)
{
	before_change_of_user(user);
	return after_change(LOSS_PROGRAMS_OF_OTHER_USER, REAL(seteuid, SETEUID)(user));
}

EXPORTED int setreuid(uid_t real, uid_t user)
{
	before_change_of_user(user);
	return after_change(LOSS_PROGRAMS_OF_OTHER_USER, REAL(setreuid, SETREUID)(real, user));
}

EXPORTED int setresuid(uid_t real, uid_t user, uid_t saved)
{
	before_change_of_user(user);
	return after_change(LOSS_PROGRAMS_OF_OTHER_USER,
			    REAL(setresuid, SETRESUID)(real, user, saved));
}

EXPORTED int setfsuid(uid_t user)
{
	before_change_of_user(user);
	return after_change(LOSS_PROGRAMS_OF_OTHER_USER, REAL(setfsuid, SETFSUID)(user));
}

EXPORTED int chroot(const char *path)
{
	before_change();
	return after_change(LOSS_PROGRAMS_IN_OTHER_ROOT, REAL(chroot, CHROOT)(path));
}

EXPORTED int pivot_root(const char *path, const char *old_root)
{
	before_change();
	return after_change(LOSS_PROGRAMS_IN_OTHER_ROOT,
			    REAL(pivot_root, PIVOT_ROOT)(path, old_root));
}

EXPORTED int setns(int file, int kind)
{
	before_change();
	return after_change(LOSS_PROGRAMS_IN_OTHER_ROOT, REAL(setns, SETNS)(file, kind));
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
