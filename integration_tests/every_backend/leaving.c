/* Leaves a wait in each way, and then makes 7 launches from deeper and 7 from higher in the stack.
 */
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <ucontext.h>

#include "integration_tests/work/work.h"

extern __thread void (*inside_next_wait)(void);
void throw_one(void);
void catch_from(void (*function)(void));

static sigjmp_buf back;
static void *builtin_back[5];
static ucontext_t main_fiber;

/* Not inlined, nor jumped to, so that its calls are deeper than the one that was left. */
static __attribute__((noinline)) void launch_from_below(void)
{
	volatile char room[16384] = { 0 };

	for (int i = 0; i < 7; i++)
		work_launch(PLAIN);
	work_wait();
	room[0]++;
}

static void launch_afterwards(void)
{
	launch_from_below();
	for (int i = 0; i < 7; i++)
		work_launch(PLAIN);
	work_wait();
}

static void jump_back(int unused)
{
	(void)unused;
	siglongjmp(back, 1);
}

static void interrupt(void)
{
	raise(SIGALRM);
}

static void by_watchdog(void)
{
	static char stack[1 << 16];

	CHECK(sigaltstack(&(stack_t){ stack, 0, sizeof(stack) }, NULL));
	CHECK(sigaction(
		SIGALRM,
		&(struct sigaction){ .sa_handler = jump_back,
				     .sa_flags = argument_is("own-stack") ? SA_ONSTACK : 0 },
		NULL));
	inside_next_wait = interrupt;
	if (!sigsetjmp(back, 1))
		work_wait();
	launch_afterwards();
}

static void by_exception(void)
{
	inside_next_wait = throw_one;
	catch_from(work_wait);
	launch_afterwards();
}

static void cancel_self(void)
{
	pthread_cancel(pthread_self());
	pthread_testcancel();
}

static void launch_in_clean_up(void *unused)
{
	(void)unused;
	launch_afterwards();
}

static void *wait_and_be_cancelled(void *unused)
{
	pthread_key_t key;

	CHECK(pthread_key_create(&key, launch_in_clean_up));
	CHECK(pthread_setspecific(key, &key));
	inside_next_wait = cancel_self;
	work_wait();
	return unused;
}

static void by_cancellation(void)
{
	pthread_t thread;

	CHECK(pthread_create(&thread, NULL, wait_and_be_cancelled, NULL));
	CHECK(pthread_join(thread, NULL));
}

/* As a runtime may do. */
static void jump_within(void)
{
	if (!sigsetjmp(back, 0))
		jump_back(0);
}

static void not_at_all(void)
{
	inside_next_wait = jump_within;
	work_wait();
	launch_afterwards();
}

static void jump_unseen(void)
{
	__builtin_longjmp(builtin_back, 1);
}

static __attribute__((noinline)) void wait_from_between(void)
{
	volatile char room[4096] = { 0 };

	work_wait();
	room[0]++;
}

static void by_builtin(void)
{
	inside_next_wait = jump_unseen;
	if (!__builtin_setjmp(builtin_back))
		wait_from_between();
	launch_afterwards();
}

static void leave_fiber(void)
{
	setcontext(&main_fiber);
}

static void by_fiber(void)
{
	static char stack[1 << 20];
	ucontext_t fiber;

	CHECK(getcontext(&fiber));
	fiber.uc_stack = (stack_t){ stack, 0, sizeof(stack) };
	makecontext(&fiber, work_wait, 0);
	inside_next_wait = leave_fiber;
	CHECK(swapcontext(&main_fiber, &fiber));
	launch_afterwards();
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{ "watchdog", by_watchdog },
		{ "exception", by_exception },
		{ "cancellation", by_cancellation },
		{ "not-at-all", not_at_all },
		{ "builtin", by_builtin },
		{ "fiber", by_fiber },
		{ NULL, NULL },
	};

	work_open();
	return run_scenario(scenarios, argc, argv);
}
