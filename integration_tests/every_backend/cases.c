/* Ordinary ways to break a tracer, for any side of work.h. Most make 7 launches. */
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "integration_tests/work/work.h"

#define THREADS 2000

int run_case(int argc, char **argv);

static void launch_and_wait(int count)
{
	while (count--)
		work_launch(PLAIN);
	work_wait();
}

static void plain(void)
{
	launch_and_wait(7);
}

static void launch_one(void)
{
	launch_and_wait(1);
}

static bool is_early_and_late(void)
{
	return getenv("TEST_EARLY_AND_LATE");
}

__attribute__((constructor)) static void early(void)
{
	work_open();
	if (is_early_and_late())
		launch_and_wait(4);
}

__attribute__((destructor)) static void late(void)
{
	if (is_early_and_late())
		launch_and_wait(2);
}

static void at_exit(void)
{
	atexit(launch_one);
}

static void dies(void)
{
	plain();
	if (argument_is("exit"))
		_exit(0);
	if (argument_is("abort"))
		abort();
	signal(SIGSEGV, SIG_DFL);
	raise(argument_is("segv") ? SIGSEGV : SIGKILL);
}

/* The queue that it waits for is far from the last that got work. */
static void dies_among_busy_queues(void)
{
	work_keep_queues_busy(100);
	for (int i = 0; i < 7; i++)
		work_launch(PLAIN);
	work_keep_queues_busy(100);
	work_wait();
	raise(SIGKILL);
}

static void execs(void)
{
	plain();
	/* NOLINTNEXTLINE(cert-env33-c) */
	CHECK(system("\"$TEST_PROGRAM\" plain"));
	execl("/proc/self/exe", "cases", "plain", NULL);
}

static void closes_descriptors(void)
{
	struct stat status;

	launch_and_wait(3);
	for (int descriptor = 3; descriptor < 64; descriptor++)
		close(descriptor);
	CHECK(chdir("/"));

	int file = memfd_create("mine", 0);

	for (int i = 0; i < 1000; i++)
		work_wait();
	launch_and_wait(4);
	CHECK(fstat(file, &status));
	EXPECT(status.st_size, 0);
}

static void *in_thread(void *unused)
{
	launch_one();
	return unused;
}

static void short_threads(void)
{
	pthread_attr_t smallest;
	pthread_t thread;

	launch_one();
	pthread_attr_init(&smallest);
	CHECK(pthread_attr_setstacksize(&smallest, strtoul(scenario_argument, NULL, 10)));
	for (int i = 1; i < THREADS; i++) {
		CHECK(pthread_create(&thread, &smallest, in_thread, NULL));
		CHECK(pthread_join(thread, NULL));
	}
}

static void goes_on_without_room(void)
{
	for (int i = 0; i < 3000; i++)
		work_wait();
	launch_and_wait(6);
}

static void hits_file_size_limit(void)
{
	launch_one();
	CHECK(setrlimit(RLIMIT_FSIZE, &(struct rlimit){ 0, 0 }));
	goes_on_without_room();
}

static void fills_the_disk(void)
{
	static const char block[4096];
	int file = (launch_one(), creat("small/filler", 0600));

	while (write(file, block, sizeof(block)) > 0)
		;
	goes_on_without_room();
}

static void shapes(void)
{
	for (unsigned i = 1; i <= 1000000; i++)
		work_launch_shaped(i);
	work_wait();
}

/* The clocks of two test drivers stand still while they are idle. */
static void pauses(void)
{
	for (int i = 0; i < 30; i++) {
		launch_one();
		usleep(3000);
	}
}

static void each_kernel(void)
{
	for (enum work_kernel which = 0; which < WORK_KERNELS; which++)
		work_launch(which);
	work_wait();
}

int run_case(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{ "plain", plain },
		{ "at-exit", at_exit },
		{ "dies-among-busy-queues", dies_among_busy_queues },
		{ "dies", dies },
		{ "execs", execs },
		{ "closes-descriptors", closes_descriptors },
		{ "short-threads", short_threads },
		{ "file-size-limit", hits_file_size_limit },
		{ "each-kernel", each_kernel },
		{ "fills-the-disk", fills_the_disk },
		{ "shapes", shapes },
		{ "pauses", pauses },
		{ NULL, NULL },
	};

	return run_scenario(scenarios, argc, argv);
}

int main(int argc, char **argv)
{
	return run_case(argc, argv);
}
