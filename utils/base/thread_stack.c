#include "utils/base/thread_stack.h"

#include <errno.h>
#include <pthread.h>

THREAD_LOCAL struct thread_stack known_stack;

void thread_stack_find(void)
{
	int saved_errno = errno;
	pthread_attr_t attributes;
	void *low;
	size_t size;

	known_stack.high = 1;
	if (!pthread_getattr_np(pthread_self(), &attributes)) {
		if (!pthread_attr_getstack(&attributes, &low, &size))
			known_stack =
				(struct thread_stack){ (uintptr_t)low, (uintptr_t)low + size };
		pthread_attr_destroy(&attributes);
	}
	errno = saved_errno;
}
