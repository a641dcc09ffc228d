#include "utils/base/lock.h"

#include <errno.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

int lock_state;
THREAD_LOCAL volatile unsigned lock_depth;

static void futex(int operation, int value)
{
	int saved_errno = errno;

	syscall(SYS_futex, &lock_state, operation, value, NULL, NULL, 0);
	errno = saved_errno;
}

void lock_wait(void)
{
	while (__atomic_exchange_n(&lock_state, LOCK_WANTED, __ATOMIC_ACQUIRE) != LOCK_FREE)
		futex(FUTEX_WAIT_PRIVATE, LOCK_WANTED);
}

void lock_wake(void)
{
	futex(FUTEX_WAKE_PRIVATE, 1);
}
