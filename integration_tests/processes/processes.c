/* Processes, threads and descriptors. */
#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "integration_tests/helpers/scenario.h"
#include "integration_tests/opencl/setup.h"

static char *program;
static cl_platform_id platform;

static void expect_own_calls(long count)
{
	expect("calls_of(%d; \"clGetPlatformInfo\") == %ld", getpid(), count);
}

static void wait_for_success(pid_t child)
{
	int status;

	EXPECT(waitpid(child, &status, 0), child);
	EXPECT(status, 0);
}

static void calls(void)
{
	long count = strtol(scenario_argument, NULL, 10);

	query(first_platform(), count);
	expect_own_calls(count);
}

static void family(void)
{
	char *arguments[] = { program, "calls", "30", NULL };
	char command[PATH_MAX + 16];
	pid_t child;

	platform = first_platform();
	query(platform, 1);
	if ((child = fork()) == 0) {
		query(platform, 20);
		expect_own_calls(20);
		exit(0);
	}
	wait_for_success(child);
	REQUIRE(!posix_spawn(&child, program, NULL, NULL, arguments, environ));
	wait_for_success(child);
	snprintf(command, sizeof(command), "'%s' calls 400", program);
	EXPECT(system(command), 0);
	query(platform, 1);
	expect_own_calls(2);
	expect(".run.processes == 4 and .run.complete");
}

static void exec(void)
{
	query(first_platform(), 5);
	expect_own_calls(5 + 7);
	expect(".run.processes == 1 and .run.complete");
	execl(program, program, "after-exec", NULL);
}

static void after_exec(void)
{
	query(first_platform(), 7);
}

/* The child exits normally, and must neither wait for nor count its parent's commands. */
static void fork_with_pending_work(void)
{
	struct opencl cl = open_with_kernel(0);
	cl_event gate = make_gate(&cl);

	launch_after(gate, cl.queue, cl.kernel, NULL);

	pid_t child = fork();

	if (child == 0) {
		query(cl.platform, 3);
		exit(0);
	}
	wait_for_success(child);
	CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
	CHECK(clFinish(cl.queue));
	expect_commands("empty", 1, 0);
	expect_calls("clGetPlatformInfo", 3);
}

static void *query_thrice(void *unused)
{
	query(platform, 3);
	return unused;
}

static void run_thread(void *(*function)(void *), void *argument, size_t stack_size)
{
	pthread_attr_t attributes;
	pthread_t thread;

	pthread_attr_init(&attributes);
	REQUIRE(!pthread_attr_setstacksize(&attributes, stack_size));
	REQUIRE(!pthread_create(&thread, &attributes, function, argument));
	pthread_join(thread, NULL);
}

static void *start_threads(void *count)
{
	for (int i = 0; i < *(int *)count; i++)
		run_thread(query_thrice, NULL, PTHREAD_STACK_MIN);
	return NULL;
}

static int count_descriptors(void)
{
	DIR *directory = opendir("/proc/self/fd");
	int count = 0;

	REQUIRE(directory);
	while (readdir(directory))
		count++;
	closedir(directory);
	return count;
}

static void short_threads(void)
{
	int count = 5000;

	platform = first_platform();

	int descriptors = count_descriptors();

	start_threads(&count);
	EXPECT(count_descriptors(), descriptors);
	expect_calls("clGetPlatformInfo", 3L * count);
}

/* New threads take the tracer's lock, which a child must never inherit held. */
static void fork_among_threads(void)
{
	int count = 2000;
	pthread_t starter;

	platform = first_platform();
	REQUIRE(!pthread_create(&starter, NULL, start_threads, &count));
	for (int i = 0; i < 50; i++) {
		pid_t child = fork();

		if (child == 0) {
			query(platform, 1);
			_exit(0);
		}
		wait_for_success(child);
	}
	pthread_join(starter, NULL);
	expect_calls("clGetPlatformInfo", 3L * count + 50);
}

static void *whole_program(void *unused)
{
	struct opencl cl = open_with_kernel(0);

	launch(cl.queue, cl.kernel, NULL);
	CHECK(clFinish(cl.queue));
	return unused;
}

static void small_stack(void)
{
	run_thread(whole_program, NULL, PTHREAD_STACK_MIN);
	expect_commands("empty", 1, 0);
}

static void close_descriptors(void)
{
	int count = 300;
	char text[8] = "";

	platform = first_platform();
	for (int descriptor = 3; descriptor < 1024; descriptor++)
		close(descriptor);

	int file = open("own-file", O_RDWR | O_CREAT | O_TRUNC, 0600);

	EXPECT(file, 3);
	EXPECT(write(file, "mine", 4), 4);
	REQUIRE(!chdir("/") && !clearenv());
	/* Enough to make the counter file grow. */
	start_threads(&count);
	EXPECT(pread(file, text, sizeof(text), 0), 4);
	REQUIRE(!strcmp(text, "mine"));
	EXPECT(dup(file), 4);
	expect_calls("clGetPlatformInfo", 3L * count);
}

/* The argument is a limit on the size of files, as `ulimit -f` sets; stdout is exempt as a pipe. */
static void file_size_limit(void)
{
	rlim_t limit = strtoul(scenario_argument, NULL, 10);
	int count = 300;

	REQUIRE(!scenario_argument[0] ||
		!setrlimit(RLIMIT_FSIZE, &(struct rlimit){ limit, limit }));
	platform = first_platform();
	start_threads(&count);
	expect(".run.lost_records > 0 and calls(\"Total\") + .run.lost_records == %d",
	       3 * count + 1);
	expect(".run.complete == false");
}

/* The child lives until its standard input ends. */
static void leave_child(void)
{
	int ready[2];
	char byte;

	platform = first_platform();
	REQUIRE(!pipe(ready));
	if (fork() == 0) {
		query(platform, argument_is("traced") ? 1 : 0);
		close(ready[1]);
		close(STDOUT_FILENO);
		close(STDERR_FILENO);
		(void)!read(STDIN_FILENO, &byte, 1);
		query(platform, 10);
		exit(0);
	}
	close(ready[1]);
	EXPECT(read(ready[0], &byte, 1), 0);
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{ "calls", calls },
		{ "family", family },
		{ "exec", exec },
		{ "after-exec", after_exec },
		{ "fork-with-pending-work", fork_with_pending_work },
		{ "fork-among-threads", fork_among_threads },
		{ "short-threads", short_threads },
		{ "small-stack", small_stack },
		{ "close-descriptors", close_descriptors },
		{ "file-size-limit", file_size_limit },
		{ "leave-child", leave_child },
		{ NULL, NULL },
	};

	program = argv[0];
	return run_scenario(scenarios, argc, argv);
}
