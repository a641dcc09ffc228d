/* Launches from known places. It is built optimised, with no frame pointers, and linked with one
 * side of work.h. */
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>

#include "integration_tests/stacks/support.h"
#include "integration_tests/work/work.h"

static inline __attribute__((always_inline)) void submit(int count)
{
	while (count--)
		work_launch(SAXPY); /* LAUNCH */
	STAY();
}

static OWN_FRAME void heavy(void)
{
	submit(75); /* HEAVY */
	work_to_device(100);
	work_wait();
	STAY();
}

static OWN_FRAME void light(void)
{
	submit(25);
	work_wait();
	STAY();
}

static void split(void)
{
	heavy();
	light();
	STAY();
}

static void *in_thread(void *unused)
{
	light();
	return unused;
}

static void in_handler(int signal)
{
	(void)signal;
	light();
	STAY();
}

static OWN_FRAME void in_child(void)
{
	light();
	exit(0);
}

/* Both libraries are likely to get one address, and their frames differ in size. */
static OWN_FRAME void through_library(const char *path)
{
	void *library = dlopen(path, RTLD_NOW);

	REQUIRE(library);
	((void (*)(void (*)(void)))dlsym(library, "call_back"))(light);
	CHECK(dlclose(library));
}

static void places(void)
{
	pthread_t thread;

	CHECK(pthread_create(&thread, NULL, in_thread, NULL));
	CHECK(pthread_join(thread, NULL));
	sigaction(SIGUSR1, &(struct sigaction){ .sa_handler = in_handler }, NULL);
	raise(SIGUSR1);
	if (!fork())
		in_child();
	wait(NULL);
	through_library("./first.so");
	through_library("./second.so");
	STAY();
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static OWN_FRAME void descend(int depth)
{
	if (depth)
		descend(depth - 1);
	else
		light();
	STAY();
}

static void deep(void)
{
	descend(200);
	descend(300);
	STAY();
}

/* It calls its argument, with no rules for unwinding and a frame pointer that leads nowhere. */
static OWN_FRAME void through_generated_code(void)
{
#if defined(__x86_64__)
	/* push %rbp; lea 0x1000(%rsp),%rbp; not %rbp; call *%rdi; pop %rbp; ret */
	static const char code[] =
		"\x55\x48\x8d\xac\x24\x00\x10\x00\x00\x48\xf7\xd5\xff\xd7\x5d\xc3";
	void *page = mmap(NULL, sizeof(code), PROT_READ | PROT_WRITE | PROT_EXEC,
			  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	((void (*)(void (*)(void)))memcpy(page, code, sizeof(code)))(light);
#else
	light();
#endif
	STAY();
}

static void closes_descriptors(void)
{
	int files[16];
	struct stat status;

	light();
	for (int descriptor = 3; descriptor < 64; descriptor++)
		close(descriptor);
	for (int i = 0; i < 16; i++) {
		files[i] = memfd_create("mine", 0);
		EXPECT(pwrite(files[i], "mine", 4, 0), 4);
	}
	descend(3);
	through_generated_code();
	for (int i = 0; i < 16; i++) {
		CHECK(fstat(files[i], &status));
		EXPECT(status.st_size, 4);
		EXPECT(lseek(files[i], 0, SEEK_CUR), 0);
	}
}

static void *with_little_stack(void *unused)
{
	pthread_attr_t attributes;
	char *lowest;
	size_t size;

	CHECK(pthread_getattr_np(pthread_self(), &attributes));
	CHECK(pthread_attr_getstack(&attributes, (void **)&lowest, &size));
	light();

	volatile char used[(char *)&size - lowest - 6000];

	used[0] = 0;
	light();
	return used[0] ? NULL : unused;
}

static void small_stack(void)
{
	pthread_t thread;

	CHECK(pthread_create(&thread, NULL, with_little_stack, NULL));
	CHECK(pthread_join(thread, NULL));
}

static void *waits_for_good(void *unused)
{
	for (;;)
		work_wait();
	return unused;
}

/* After a dlclose every stack is unwound under libunwind's lock. */
static void forks_beside_unwinding(void)
{
	pthread_t thread;
	int status;

	through_library("./first.so");
	CHECK(pthread_create(&thread, NULL, waits_for_good, NULL));
	for (int i = 0; i < 100; i++) {
		if (!fork()) {
			alarm(10);
			light();
			_exit(0);
		}
		wait(&status);
		EXPECT(status, 0);
	}
	_exit(0);
}

static void polls(void)
{
	while (clock() < CLOCKS_PER_SEC / 2)
		for (int i = 0; i < 1000; i++)
			work_wait();
}

static void dies(void)
{
	light();
	kill(argument_is("with-iprof") ? getppid() : getpid(), SIGKILL);
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{ "split", split },
		{ "places", places },
		{ "deep", deep },
		{ "closes-descriptors", closes_descriptors },
		{ "dies", dies },
		{ "small-stack", small_stack },
		{ "forks", forks_beside_unwinding },
		{ "polls", polls },
		{ NULL, NULL },
	};

	work_open();
	return run_scenario(scenarios, argc, argv);
}
