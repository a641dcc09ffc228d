#include "backends/cuda/locks.h"

#include <time.h>

#include "backends/cuda/hooks.h"

/* More than the backend has kinds of mutex, of which a thread holds one each. */
#define MAX_HELD 8

static THREAD_LOCAL struct held {
	pthread_mutex_t *mutex;
	bool changes_records;
} held[MAX_HELD];
static THREAD_LOCAL unsigned held_count;

static bool unlock_all(void)
{
	bool was_changing = false;

	while (held_count) {
		was_changing |= held[held_count - 1].changes_records;
		cuda_unlock(held[held_count - 1].mutex);
	}
	return was_changing;
}

static void remember(pthread_mutex_t *mutex, bool changes_records)
{
	leaving_set_cleanup(&cuda_backend, unlock_all);

	held[held_count++] = (struct held){ mutex, changes_records };
}

void cuda_lock(pthread_mutex_t *mutex, bool changes_records)
{
	pthread_mutex_lock(mutex);
	remember(mutex, changes_records);
}

bool cuda_lock_within(pthread_mutex_t *mutex, long ns)
{
	struct timespec deadline;

	if (unlikely(pthread_mutex_trylock(mutex))) {
		clock_gettime(CLOCK_REALTIME, &deadline);
		deadline.tv_nsec += ns;
		deadline.tv_sec += deadline.tv_nsec / 1000000000;
		deadline.tv_nsec %= 1000000000;
		if (pthread_mutex_timedlock(mutex, &deadline))
			return false;
	}
	remember(mutex, false);
	return true;
}

void cuda_unlock(pthread_mutex_t *mutex)
{
	for (unsigned i = held_count; i-- > 0;)
		if (held[i].mutex == mutex) {
			held[i] = held[--held_count];
			pthread_mutex_unlock(mutex);
			return;
		}
}
