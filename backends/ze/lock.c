#include "backends/ze/lock.h"

#include <pthread.h>

#include "backends/ze/contexts.h"

/* Not a recursive mutex, which knows its owner by a thread id that changes in a forked child. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static THREAD_LOCAL unsigned depth;

static void start_afresh_in_child(void)
{
	ze_contexts_leave_to_parent();
	ze_unlock();
}

void ze_lock(void)
{
	static bool watches_forks;

	if (depth++)
		return;
	if (unlikely(!__atomic_load_n(&watches_forks, __ATOMIC_RELAXED)) &&
	    !__atomic_exchange_n(&watches_forks, true, __ATOMIC_RELAXED))
		pthread_atfork(ze_lock, ze_unlock, start_afresh_in_child);
	pthread_mutex_lock(&lock);
}

void ze_unlock(void)
{
	if (!--depth)
		pthread_mutex_unlock(&lock);
}
