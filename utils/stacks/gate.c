#include "utils/stacks/gate.h"

#include <errno.h>
#include <pthread.h>
#include <stdint.h>
#include <time.h>

#include "utils/base/lock.h"
#include "utils/base/thread_stack.h"

#define STACK_NEEDED (12u << 10)
#define PAUSE_NS 50000
/* A thread inside may be waiting for one that forks. */
#define MAX_PAUSES 10000

static unsigned inside;
static bool is_forking;
static bool was_in_use; /* a thread was still inside when the fork went ahead */
static bool is_disabled;

bool gate_enter(void)
{
	if (unlikely(is_disabled ||
		     (uintptr_t)__builtin_frame_address(0) - thread_stack().low < STACK_NEEDED))
		return false;
	__atomic_add_fetch(&inside, 1, __ATOMIC_SEQ_CST);
	if (unlikely(__atomic_load_n(&is_forking, __ATOMIC_SEQ_CST))) {
		gate_leave();
		tracer_lock();
		__atomic_add_fetch(&inside, 1, __ATOMIC_SEQ_CST);
		tracer_unlock();
	}
	return true;
}

void gate_leave(void)
{
	__atomic_sub_fetch(&inside, 1, __ATOMIC_RELEASE);
}

void gate_before_fork(void)
{
	int saved_errno = errno;
	int cancel_state;

	__atomic_store_n(&is_forking, true, __ATOMIC_SEQ_CST);
	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
	for (int pauses = 0;
	     (was_in_use = __atomic_load_n(&inside, __ATOMIC_SEQ_CST)) && pauses < MAX_PAUSES;
	     pauses++)
		nanosleep(&(struct timespec){ 0, PAUSE_NS }, NULL);
	pthread_setcancelstate(cancel_state, NULL);
	errno = saved_errno;
}

void gate_after_fork(bool is_child)
{
	if (is_child) {
		is_disabled |= was_in_use;
		inside = 0;
	}
	__atomic_store_n(&is_forking, false, __ATOMIC_SEQ_CST);
}
