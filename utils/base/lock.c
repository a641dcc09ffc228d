#include "utils/base/lock.h"

#include <errno.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "utils/base/clock.h"

int lock_state;
THREAD_LOCAL volatile unsigned lock_depth;

/* False if the deadline has passed. */
static bool futex(int *state, int operation, int value, const struct timespec *deadline)
{
	int saved_errno = errno;
	bool is_late = syscall(SYS_futex, state, operation, value, deadline, NULL,
			       FUTEX_BITSET_MATCH_ANY) &&
		       errno == ETIMEDOUT;

	errno = saved_errno;
	return !is_late;
}

static bool wait_for(int *state, const struct timespec *deadline)
{
	while (__atomic_exchange_n(state, LOCK_WANTED, __ATOMIC_ACQUIRE) != LOCK_FREE)
		if (!futex(state, FUTEX_WAIT_BITSET_PRIVATE, LOCK_WANTED, deadline))
			return false;
	return true;
}

void lock_wait(int *state)
{
	wait_for(state, NULL);
}

bool lock_wait_at_most(int *state, uint64_t ns)
{
	int expected = LOCK_FREE;

	if (__atomic_compare_exchange_n(state, &expected, LOCK_TAKEN, false, __ATOMIC_ACQUIRE,
					__ATOMIC_RELAXED))
		return true;

	uint64_t deadline = clock_monotonic_ns() + ns;

	return wait_for(state, &(struct timespec){ (time_t)(deadline / 1000000000),
						   (long)(deadline % 1000000000) });
}

void lock_wake(int *state)
{
	futex(state, FUTEX_WAKE_PRIVATE, 1, NULL);
}
