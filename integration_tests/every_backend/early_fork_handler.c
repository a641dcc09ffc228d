/*
 * With -DLIBRARY: a library that registers a fork handler before anything has allocated, and makes
 * a call under that handler's lock while a fork waits for it. Otherwise: the program that forks.
 */
#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

void fork_during_a_call(void);

#ifdef LIBRARY
int clRetainEvent(void *event);

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static sem_t is_locked, is_forking;

static void take_lock(void)
{
	sem_post(&is_forking);
	pthread_mutex_lock(&lock);
}

static void drop_lock(void)
{
	pthread_mutex_unlock(&lock);
}

__attribute__((constructor)) static void start(void)
{
	sem_init(&is_locked, 0, 0);
	sem_init(&is_forking, 0, 0);
	pthread_atfork(take_lock, drop_lock, drop_lock);
}

static void *call_under_lock(void *unused)
{
	pthread_mutex_lock(&lock);
	sem_post(&is_locked);
	sem_wait(&is_forking);
	clRetainEvent(NULL);
	drop_lock();
	return unused;
}

void fork_during_a_call(void)
{
	pthread_t thread;

	pthread_create(&thread, NULL, call_under_lock, NULL);
	sem_wait(&is_locked);
	if (!fork())
		_exit(0);
	pthread_join(thread, NULL);
}
#else
int main(void)
{
	alarm(20);
	fork_during_a_call();
}
#endif
