#include "utils/record/process.h"

#include <errno.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "utils/base/forks.h"
#include "utils/format/pid_namespace.h"
#include "utils/record/session.h"

static pid_t own_pid;
static uint32_t id;
static uint64_t other_namespace;
static uid_t first_user;
static struct stat first_root;
static char first_name[THREAD_NAME_SIZE];

void process_remember_start(void)
{
	own_pid = getpid();
	first_user = geteuid();
	stat("/", &first_root);
	prctl(PR_GET_NAME, first_name);
}

static void reset_in_child(void)
{
	own_pid = getpid();
	id = 0;
}
RESET_AFTER_FORK(reset_in_child);

bool process_owns_its_records(void)
{
	return own_pid == getpid();
}

/* The number of a namespace is reused when it ends, so it cannot tell processes apart. */
static uint32_t find_id(void)
{
	uint64_t namespace = pid_namespace_at("/proc/self/ns/pid");
	bool is_iprofs = !session->pid_namespace || namespace == session->pid_namespace;

	__atomic_store_n(&other_namespace, is_iprofs ? 0 : namespace, __ATOMIC_RELAXED);
	if (is_iprofs)
		return (uint32_t)getpid();

	uint32_t outer_pid = proc_mount_identity() == session->proc_mount ? pid_in_proc_mount() : 0;

	if (outer_pid)
		return outer_pid;
	return FIRST_STAND_IN_PID +
	       (uint32_t)__atomic_add_fetch(&session->stand_in_pids, 1, __ATOMIC_RELAXED);
}

uint32_t process_id(void)
{
	uint32_t known = __atomic_load_n(&id, __ATOMIC_ACQUIRE);

	if (known)
		return known;

	int saved_errno = errno;
	uint32_t found = find_id();

	errno = saved_errno;
	return __atomic_compare_exchange_n(&id, &known, found, false, __ATOMIC_RELEASE,
					   __ATOMIC_ACQUIRE)
		       ? found
		       : known;
}

uint64_t process_pid_namespace(void)
{
	return __atomic_load_n(&other_namespace, __ATOMIC_RELAXED);
}

const char *process_first_name(void)
{
	return first_name;
}

enum loss_cause process_explain_failure(enum loss_cause cause, int error)
{
	int saved_errno = errno;
	bool is_refused = error == EACCES || error == EPERM;
	struct stat root;

	if (is_refused && geteuid() != first_user)
		cause = LOSS_OTHER_USER;
	else if ((is_refused || error == ENOENT || error == ENOTDIR || error == EROFS) &&
		 !stat("/", &root) &&
		 (root.st_dev != first_root.st_dev || root.st_ino != first_root.st_ino))
		cause = LOSS_OTHER_ROOT;
	errno = saved_errno;
	return cause;
}
