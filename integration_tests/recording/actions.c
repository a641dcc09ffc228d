/* Does what its arguments say, in their order, on any side of work.h. Each is VERB or VERB=OBJECT.
 */
#include <fcntl.h>
#include <pthread.h>
#include <sys/syscall.h>

#include "headers/thapi.h"
#include "integration_tests/work/work.h"

#define NOBODY 65534

static const char *object;
static long number;

static void launch(void)
{
	for (long i = 0; i < number; i++)
		work_launch(PLAIN);
	work_wait();
}

static void fail(void)
{
	for (long i = 0; i < number; i++)
		work_fail();
}

/* Each needs a row of its own, so that the counter file must grow. */
static void marks(void)
{
	static long made;
	char name[32];

	for (long i = 0; i < number; i++) {
		snprintf(name, sizeof(name), "mark %ld", made++);
		thapi_mark(name);
	}
}

static void mark(void)
{
	thapi_mark(object);
}

static void pause_ms(void)
{
	usleep((useconds_t)number * 1000);
}

static void push(void)
{
	thapi_range_push(object);
}

static void *work_and_take_name(void *stays)
{
	work_launch(SAXPY);
	work_wait();
	REQUIRE(!pthread_setname_np(pthread_self(), object));
	if (stays) {
		pthread_barrier_wait(stays);
		pause();
	}
	return NULL;
}

static void worker(void)
{
	pthread_t thread;

	REQUIRE(!pthread_create(&thread, NULL, work_and_take_name, NULL) &&
		!pthread_join(thread, NULL));
}

static void lasting_worker(void)
{
	static pthread_barrier_t named;
	pthread_t thread;

	pthread_barrier_init(&named, NULL, 2);
	REQUIRE(!pthread_create(&thread, NULL, work_and_take_name, &named));
	pthread_barrier_wait(&named);
}

static void start(void)
{
	thapi_tracer_range_start(1, object, strlen(object));
}

static void end(void)
{
	thapi_tracer_range_end(1);
}

static void drop_root(void)
{
	REQUIRE(!setgid(NOBODY) && !setuid(NOBODY));
}

static void drop_root_directly(void)
{
	REQUIRE(!syscall(SYS_setuid, NOBODY));
}

static void change_root(void)
{
	REQUIRE(!chroot(object));
}

static void start_program(void)
{
	REQUIRE(system(object) != -1);
}

static void fill_disk(void)
{
	static const char block[4096];
	int file = creat(object, 0600);

	while (write(file, block, sizeof(block)) > 0)
		;
	close(file);
}

static void remove_file(void)
{
	REQUIRE(!unlink(object));
}

int main(int argc, char **argv)
{
	static const struct scenario verbs[] = {
		{ "open", work_open },
		{ "launch", launch },
		{ "fail", fail },
		{ "marks", marks },
		{ "mark", mark },
		{ "pause", pause_ms },
		{ "push", push },
		{ "pop", thapi_range_pop },
		{ "start", start },
		{ "end", end },
		{ "worker", worker },
		{ "lasting-worker", lasting_worker },
		{ "drop-root", drop_root },
		{ "drop-root-directly", drop_root_directly },
		{ "chroot", change_root },
		{ "system", start_program },
		{ "fill", fill_disk },
		{ "remove", remove_file },
		{ NULL, NULL },
	};

	for (int i = 1; i < argc; i++) {
		char *rest = argv[i];
		char *words[] = { argv[0], strsep(&rest, "=") };

		object = rest ? rest : "";
		number = strtol(object, NULL, 10);
		run_scenario(verbs, 2, words);
	}
}
