/* What PoCL cannot show, on drivers/opencl.c.
 * There a launch takes its global size in nanoseconds. */
#include "integration_tests/opencl/expected.h"

#define LONG_NAME 10000

#define ENQUEUE_EXTENSION(direction, bytes, function, ...)                  \
	(CHECK(EXTENSION(platform, function)(__VA_ARGS__, 0, NULL, EVENT)), \
	 add_command(#function, direction, bytes))

static cl_kernel named(const struct opencl *cl, const char *name)
{
	return make_kernel(cl, "", name);
}

static void run_for(const struct opencl *cl, cl_kernel kernel, size_t ns)
{
	CHECK(clEnqueueNDRangeKernel(cl->queue, kernel, 1, NULL, &ns, NULL, 0, NULL, NULL));
}

static void use_usm(cl_platform_id platform)
{
	struct opencl cl = open_on(platform, uses_events ? CL_QUEUE_PROFILING_ENABLE : 0);
	char *host = EXTENSION(platform, clHostMemAllocINTEL)(cl.context, NULL, 8192, 0, NULL);
	char *device = EXTENSION(platform, clDeviceMemAllocINTEL)(cl.context, cl.device, NULL, 8192,
								  0, NULL);
	char *shared = EXTENSION(platform, clSharedMemAllocINTEL)(cl.context, cl.device, NULL, 8192,
								  0, NULL);
	char plain[4096];

	ENQUEUE_EXTENSION(H2D, 1, clEnqueueMemcpyINTEL, cl.queue, CL_TRUE, device + 8191, host, 1);
	ENQUEUE_EXTENSION(H2D, 20, clEnqueueMemcpyINTEL, cl.queue, CL_FALSE, device, plain, 20);
	ENQUEUE_EXTENSION(D2H, 300, clEnqueueMemcpyINTEL, cl.queue, CL_TRUE, host, device, 300);
	ENQUEUE_EXTENSION(D2D, 4000, clEnqueueMemcpyINTEL, cl.queue, CL_FALSE, shared, device,
			  4000);
	ENQUEUE_EXTENSION(OTHER, 64, clEnqueueMemcpyINTEL, cl.queue, CL_FALSE, plain, host, 64);
	ENQUEUE_EXTENSION(OTHER, 512, clEnqueueMemFillINTEL, cl.queue, device, "x", 1, 512);
	ENQUEUE_EXTENSION(D2H, 700, clEnqueueMigrateMemINTEL, cl.queue, shared, 700,
			  CL_MIGRATE_MEM_OBJECT_HOST);
	CHECK(clFinish(cl.queue));
	CHECK(EXTENSION(platform, clMemFreeINTEL)(cl.context, device));
}

/* Each platform has its own copy function, which refuses the other's queues. */
static void usm(void)
{
	cl_platform_id platforms[2];

	uses_events = argument_is("events");
	CHECK(clGetPlatformIDs(2, platforms, NULL));

	void *first = EXTENSION(platforms[0], clEnqueueMemcpyINTEL);

	REQUIRE(first != EXTENSION(platforms[1], clEnqueueMemcpyINTEL));
	REQUIRE(first == EXTENSION(platforms[0], clEnqueueMemcpyINTEL));
	use_usm(platforms[0]);
	use_usm(platforms[1]);
	expect_rows();
	expect_calls("clEnqueueMemcpyINTEL", 10);
	expect(".run.devices | length == 2");
}

/* The driver's clock starts 10.5 launches before its wrap. */
static void wrapping_clock(void)
{
	struct opencl cl = open_on(first_platform(), 0);
	cl_kernel kernel = named(&cl, "k");

	for (int i = 0; i < 20; i++)
		run_for(&cl, kernel, 1000);
	CHECK(clFinish(cl.queue));
	expect(".device.data.k | [.call, .time, .min, .max] == [20, 20000, 1000, 1000]");
	expect(".run.devices[0].busy_time == 20000");
}

/* On an out-of-order queue each command starts halfway through the one before. */
static void overlap(void)
{
	struct opencl cl = open_on(first_platform(), CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
	cl_kernel kernel = named(&cl, "k");

	for (int i = 0; i < 9; i++)
		run_for(&cl, kernel, 20000000);
	CHECK(clFinish(cl.queue));
	expect(".device.data.k.time == 180e6 and .run.devices[0].busy_time == 100e6");
}

static void without_times(void)
{
	struct opencl cl = open_on(first_platform(), 0);

	run_for(&cl, named(&cl, "k"), 1000);
	cl.queue = clCreateCommandQueueWithProperties(cl.context, cl.device, NULL, NULL);
	run_for(&cl, named(&cl, "k"), 1000);
	CHECK(clFinish(cl.queue));
	expect_commands("k", 0, 2);
	expect(".host.\"1\".data.Total.error == null");
}

static void changed_properties(void)
{
	struct opencl cl = open_on(first_platform(), 0);
	cl_command_queue_properties old;

	CHECK(clSetCommandQueueProperty(cl.queue, CL_QUEUE_PROFILING_ENABLE, CL_TRUE, &old));
	EXPECT(old, 0);
	CHECK(clSetCommandQueueProperty(cl.queue, CL_QUEUE_PROFILING_ENABLE, CL_FALSE, &old));
	EXPECT(old, CL_QUEUE_PROFILING_ENABLE);
	CHECK(clGetCommandQueueInfo(cl.queue, CL_QUEUE_PROPERTIES, sizeof(old), &old, NULL));
	EXPECT(old, 0);
	run_for(&cl, named(&cl, "k"), 1000);
	expect_commands("k", 1, 0);
}

/* The driver gives a released kernel's handle to the next kernel. */
static void stale_handles(void)
{
	struct opencl cl = open_on(first_platform(), 0);
	cl_kernel first = named(&cl, "first");
	const size_t one = 1;

	run_for(&cl, first, 10);
	CHECK(clReleaseKernel(first));
	EXPECT(clEnqueueNDRangeKernel(cl.queue, first, 1, NULL, &one, NULL, 0, NULL, NULL),
	       CL_INVALID_KERNEL);
	REQUIRE(named(&cl, "second") == first);
	run_for(&cl, first, 20);
	expect(".device.data | [.first.time, .second.time, .Total.call] == [10, 20, 2]");
}

static void other_revision(void)
{
	/* Neither revision has this many parameters, so any wrapper would drop the last. */
	typedef int takes_twelve(int, int, int, int, int, int, int, int, int, int, int, int);
	cl_platform_id platform = first_platform();
	takes_twelve *function = (takes_twelve *)clGetExtensionFunctionAddressForPlatform(
		platform, "clCommandBarrierWithWaitListKHR");

	EXPECT(function(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1234), 1234);
	REQUIRE(clGetExtensionFunctionAddressForPlatform(platform, "clFromTheFutureTEST"));
	expect(".run.notes | any(test(\"another revision.*clCommandBarrierWithWaitListKHR\"))");
	expect(".run.notes | any(test(\"headers lack.*clFromTheFutureTEST\"))");
}

/* f<aaa...a, LAST>(), mangled. */
static const char *long_template(char last)
{
	static char name[LONG_NAME + 32];
	int length = sprintf(name, "_Z1fI%d", LONG_NAME);

	memset(name + length, 'a', LONG_NAME);
	sprintf(name + length + LONG_NAME, "%cEvv", last);
	return name;
}

static void names(void)
{
	static const char *const odd[] = {
		"Total", "_Total",	  "_Z5saxpyIfEvPT_i", "_Znot_mangled", "a \"b\", <c>",
		"=1+2",	 "red\033[31m\n", "bad\xff",	      "caf\xc3\xa9",   "a|b"
	};
	struct opencl cl = open_on(first_platform(), 0);

	for (size_t i = 0; i < sizeof(odd) / sizeof(*odd); i++)
		run_for(&cl, named(&cl, odd[i]), 100 + i);
	run_for(&cl, named(&cl, long_template('i')), 1);
	run_for(&cl, named(&cl, long_template('d')), 2);
}

static void many_shapes(void)
{
	struct opencl cl = open_on(first_platform(), 0);
	cl_kernel kernel = named(&cl, "k");

	for (size_t i = 1; i <= 1000000; i++)
		CHECK(clEnqueueNDRangeKernel(cl.queue, kernel, 2, NULL, (size_t[]){ 1, i }, NULL, 0,
					     NULL, NULL));
	expect(".device.data | .Total.call == 1000000 and .Total.time == 1000000 and length == 8192 + 2");
}

static void many_names(void)
{
	struct opencl cl = open_on(first_platform(), 0);
	char name[1024];

	for (int i = 0; i < 20000; i++) {
		/* Short names at the end fill the last gap below the limit. */
		snprintf(name, sizeof(name), "k%0*d", i < 19000 ? 1000 : 1, i);

		cl_kernel kernel = named(&cl, name);

		run_for(&cl, kernel, 1);
		CHECK(clReleaseKernel(kernel));
	}
	CHECK(clFinish(cl.queue));
	expect("commands(\"Total\") == 20000 and commands(\"(other names)\") > 15000");
	expect_calls("clFinish", 1);
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{ "usm", usm },
		{ "wrapping-clock", wrapping_clock },
		{ "overlap", overlap },
		{ "without-times", without_times },
		{ "changed-properties", changed_properties },
		{ "stale-handles", stale_handles },
		{ "other-revision", other_revision },
		{ "names", names },
		{ "many-shapes", many_shapes },
		{ "many-names", many_names },
		{ NULL, NULL },
	};

	return run_scenario(scenarios, argc, argv);
}
