/* The backend's mutexes are held across calls into the driver, which a long jump may leave. */
#pragma once

#include <pthread.h>
#include <stdbool.h>

/* `changes_records` says that the backend's records are inconsistent until it is dropped. */
void cuda_lock(pthread_mutex_t *mutex, bool changes_records);
/* False if it timed out. `ns` is less than a second. */
bool cuda_lock_within(pthread_mutex_t *mutex, long ns);
void cuda_unlock(pthread_mutex_t *mutex);
