/*
 * random SEED [serial]: threads that launch and wait, jump out of waits, fork under a library's
 * lock and take signals. Between them the toggle is set, and they may be killed at any point. The
 * file "counts" has what began and what returned while it was on, and the waits that were left.
 */
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <thapi.h>

#include "integration_tests/work/work.h"

#define MAX_THREADS 5
#define MAX_PHASES 8
#define MAX_STEPS 300

enum { LAUNCHES, WAITS, LEFT_WAITS, KINDS };

extern __thread void (*inside_next_wait)(void);
void library_lock(void);
void library_unlock(void);

static struct {
	uint64_t begun, returned;
} * counts;

static struct {
	unsigned seed, threads, phases;
	unsigned last_step; /* of all threads together; 0 for no kill */
	bool is_serial;
} plan;

static pthread_barrier_t barrier;
static unsigned steps;
static bool is_on;

static unsigned below(unsigned *state, unsigned limit)
{
	return (unsigned)rand_r(state) % limit;
}

static __thread sigjmp_buf back;

static void handle_signal(int number)
{
	if (number == SIGUSR1)
		siglongjmp(back, 1);
}

static void interrupt(void)
{
	raise(SIGUSR1);
}

static void leave_a_wait(void)
{
	inside_next_wait = interrupt;
	if (!sigsetjmp(back, 1))
		work_wait();
}

static void fork_and_wait(void)
{
	int status;
	pid_t child = fork();

	if (!child)
		_exit(0);
	REQUIRE(TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) == child && !status);
}

static void take_step(unsigned *state)
{
	unsigned choice = below(state, 100);
	int kind = choice < 70 ? LAUNCHES : choice < 95 ? WAITS : LEFT_WAITS;
	bool takes_lock = plan.is_serial || choice % 2;

	if (!choice)
		fork_and_wait();
	if (takes_lock)
		library_lock();
	__atomic_fetch_add(&counts[kind].begun, is_on, __ATOMIC_RELAXED);
	if (kind == LAUNCHES)
		work_launch(below(state, WORK_KERNELS));
	else if (kind == WAITS)
		work_wait();
	else
		leave_a_wait();
	__atomic_fetch_add(&counts[kind].returned, is_on, __ATOMIC_RELAXED);
	if (takes_lock)
		library_unlock();
	if (__atomic_add_fetch(&steps, 1, __ATOMIC_RELAXED) == plan.last_step)
		raise(below(state, 2) ? SIGKILL : SIGABRT);
}

static void *run_thread(void *argument)
{
	unsigned number = (unsigned)(uintptr_t)argument;
	unsigned state = plan.seed * MAX_THREADS + number;

	for (unsigned phase = 0; phase < plan.phases; phase++) {
		if ((plan.seed + phase) % plan.threads == number) {
			is_on = !phase || below(&state, 3);
			is_on ? thapi_start() : thapi_stop();
		}
		pthread_barrier_wait(&barrier);
		for (unsigned left = 1 + below(&state, MAX_STEPS); left; left--)
			take_step(&state);
		pthread_barrier_wait(&barrier);
	}
	return NULL;
}

int main(int argc, char **argv)
{
	pthread_t threads[MAX_THREADS];
	int file = open("counts", O_RDWR | O_CREAT | O_TRUNC, 0600);

	REQUIRE(argc > 1);
	CHECK(ftruncate(file, KINDS * sizeof(*counts)));
	counts = mmap(NULL, KINDS * sizeof(*counts), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);

	unsigned state = plan.seed = (unsigned)strtoul(argv[1], NULL, 10);

	plan.is_serial = argc > 2;
	plan.threads = 1 + below(&state, MAX_THREADS);
	plan.phases = 1 + below(&state, MAX_PHASES);
	plan.last_step =
		plan.seed % 3 ? 1 + below(&state, plan.threads * plan.phases * MAX_STEPS / 2) : 0;
	work_open();
	signal(SIGUSR1, handle_signal);
	signal(SIGALRM, handle_signal);
	setitimer(ITIMER_REAL, &(struct itimerval){ { 0, 500 }, { 0, 500 } }, NULL);
	pthread_barrier_init(&barrier, NULL, plan.threads);
	for (uintptr_t i = 0; i < plan.threads; i++)
		CHECK(pthread_create(&threads[i], NULL, run_thread, (void *)i));
	for (unsigned i = 0; i < plan.threads; i++)
		CHECK(pthread_join(threads[i], NULL));
	thapi_stop();
	work_wait();
}
