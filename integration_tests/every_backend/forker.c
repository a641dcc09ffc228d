/*
 * Forks 20 times while a thread launches under a library's lock, and prints how many it launched.
 * Given a file's name, it goes on until that exists.
 * With -DOWN_ALLOCATOR the allocator, too, is locked from its own handler before a fork to that
 * after.
 */
#include <pthread.h>
#include <sys/wait.h>
#include <thapi.h>

#include "integration_tests/work/work.h"

void library_lock(void);
void library_unlock(void);

#ifdef OWN_ALLOCATOR
void *plain_calloc(size_t count, size_t size) __asm__("__libc_calloc");
void plain_free(void *memory) __asm__("__libc_free");

static pthread_rwlock_t allocator = PTHREAD_RWLOCK_INITIALIZER;
static __thread bool is_forking;

static void pass_lock(void)
{
	if (is_forking)
		abort();
	pthread_rwlock_rdlock(&allocator);
	pthread_rwlock_unlock(&allocator);
}

void *calloc(size_t count, size_t size)
{
	pass_lock();
	return plain_calloc(count, size);
}

void *malloc(size_t size)
{
	return calloc(1, size);
}

void free(void *memory)
{
	pass_lock();
	plain_free(memory);
}

static void lock_allocator(void)
{
	pthread_rwlock_wrlock(&allocator);
	is_forking = true;
	/* Time for another thread to come to the lock. */
	usleep(2000);
}

static void unlock_in_parent(void)
{
	is_forking = false;
	pthread_rwlock_unlock(&allocator);
}

static void unlock_in_child(void)
{
	is_forking = false;
	allocator = (pthread_rwlock_t)PTHREAD_RWLOCK_INITIALIZER;
}

static void register_early(void)
{
	pthread_atfork(lock_allocator, unlock_in_parent, unlock_in_child);
}

__attribute__((section(".preinit_array"), used)) static void (*const early)(void) = register_early;
#endif

static _Atomic bool is_over;
static _Atomic long launches;

static void *keep_launching(void *unused)
{
	while (!is_over) {
		library_lock();
		thapi_range_push("round");
		work_launch(PLAIN);
		work_wait();
		thapi_range_pop();
		launches++;
		library_unlock();
		usleep(50);
	}
	return unused;
}

int main(int argc, char **argv)
{
	pthread_t thread;
	int forks = 0;
	int status;

	work_open();
	CHECK(pthread_create(&thread, NULL, keep_launching, NULL));
	for (; forks < 20 || (argc > 1 && access(argv[1], F_OK)); forks++) {
		for (long before = launches; launches == before;)
			usleep(100);
		if (!fork()) {
			thapi_mark("in child");
			_exit(0);
		}
		REQUIRE(wait(&status) > 0 && !status);
	}
	is_over = true;
	CHECK(pthread_join(thread, NULL));
	expect_commands("plain", launches, 0);
	expect(".marks.data.\"in child\".call == %d", forks);
	return 0;
}
