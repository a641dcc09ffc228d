/*
 * jumps: alarms jump out of calls and annotations at any instant, and then 100 calls follow.
 * forks: children open a library that is loaded already, while a thread of the parent does too.
 */
#include <dlfcn.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <thapi.h>

#include "integration_tests/helpers/scenario.h"
#include "integration_tests/opencl/setup.h"

static sigjmp_buf back;

static void jump_back(int unused)
{
	(void)unused;
	siglongjmp(back, 1);
}

static void query_and_mark(cl_platform_id platform)
{
	size_t size;

	clGetPlatformInfo(platform, CL_PLATFORM_NAME, 0, NULL, &size);
	thapi_mark("round");
}

static void jumps(void)
{
	static cl_platform_id platform;
	static volatile int count;

	/* A thread's first call of a kind takes the tracer's lock. */
	query_and_mark(platform = first_platform());
	signal(SIGALRM, jump_back);
	sigsetjmp(back, 1);
	if (++count < 2000) {
		setitimer(ITIMER_REAL, &(struct itimerval){ .it_value = { 0, 50 } }, NULL);
		for (;;)
			query_and_mark(platform);
	}
	for (int i = 0; i < 100; i++)
		first_platform();
	expect_calls("clGetPlatformIDs", 101);
}

static void *reopen(void *unused)
{
	for (;;)
		REQUIRE(dlsym(dlopen("libc.so.6", RTLD_LAZY), "puts"));
	return unused;
}

static void forks(void)
{
	int status;

	CHECK(pthread_create(&(pthread_t){ 0 }, NULL, reopen, NULL));
	for (int i = 0; i < 300; i++) {
		if (!fork()) {
			alarm(20);
			_exit(!dlopen("libc.so.6", RTLD_LAZY));
		}
		REQUIRE(wait(&status) > 0 && !status);
	}
	_exit(0);
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = { { "jumps", jumps },
						     { "forks", forks },
						     { NULL, NULL } };

	return run_scenario(scenarios, argc, argv);
}
