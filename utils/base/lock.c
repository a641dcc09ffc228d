#include "utils/base/lock.h"

#include <pthread.h>

#include "utils/base/compiler.h"

/* Not a recursive mutex: that knows its owner by thread id, which changes in a forked child. */
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static THREAD_LOCAL volatile unsigned depth;

void tracer_lock(void)
{
	if (depth++ == 0)
		pthread_mutex_lock(&mutex);
}

void tracer_unlock(void)
{
	if (depth == 1)
		pthread_mutex_unlock(&mutex);
	depth--;
}

bool tracer_lock_is_mine(void)
{
	return depth > 0;
}
