/* A library that holds its own lock over a fork. It starts before the tracer, so its handlers are
 * older. */
#include <pthread.h>
#include <stdlib.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

void library_lock(void);
void library_unlock(void);

void library_lock(void)
{
	pthread_mutex_lock(&mutex);
}

void library_unlock(void)
{
	pthread_mutex_unlock(&mutex);
}

__attribute__((constructor)) static void start(void)
{
	/* The runtime allocates under this lock, so the allocator must register first. */
	void *volatile first = malloc(1);

	free(first);
	pthread_atfork(library_lock, library_unlock, library_unlock);
}
