/*
 * waste RULE [fixed]: an OpenCL program with the waste that a rule of --explain looks for, or the
 * same work without it. The tests and the benchmarks share it. It keeps its binary in ./waste.bin.
 */
#include "headers/thapi.h"
#include "integration_tests/helpers/scenario.h"
#include "integration_tests/opencl/setup.h"
#include "utils/format/clock.h"

#define BINARY_FILE "waste.bin"
/* About a microsecond's worth. */
#define ROUNDS_PER_US 600
#define PIECES 20000
#define PIECE_SIZE 64

static const char source[] =
	"kernel void spin(global uint *out, uint rounds) {"
	" uint x = out[0]; while (rounds--) x = (x ^ x >> 7) * 9 + 1; out[0] = x; }";

static struct opencl cl;
static cl_mem buffer;
static char host[PIECES * PIECE_SIZE];
static unsigned char binary[1 << 20];

static void save_binary(cl_program program)
{
	size_t size;
	FILE *file = fopen(BINARY_FILE, "w");

	CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof(size), &size, NULL));
	REQUIRE(file && size <= sizeof(binary));
	CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof(void *), &(void *){ binary },
			       NULL));
	REQUIRE(fwrite(binary, size, 1, file) && !fclose(file));
}

static cl_program load_program(void)
{
	if (access(BINARY_FILE, R_OK))
		save_binary(make_program(&cl, source));

	FILE *file = fopen(BINARY_FILE, "r");
	size_t size = fread(binary, 1, sizeof(binary), file);
	cl_int status;
	cl_program program =
		clCreateProgramWithBinary(cl.context, 1, &cl.device, &size,
					  &(const unsigned char *){ binary }, NULL, &status);

	fclose(file);
	CHECK(status);
	CHECK(clBuildProgram(program, 1, &cl.device, "", NULL, NULL));
	return program;
}

static void use_program(cl_program program)
{
	cl.kernel = kernel_of(program, "spin");
	CHECK(clSetKernelArg(cl.kernel, 0, sizeof(cl_mem), &buffer));
}

static void spin_in_groups_of(size_t size, cl_uint rounds)
{
	CHECK(clSetKernelArg(cl.kernel, 1, sizeof(rounds), &rounds));
	CHECK(clEnqueueNDRangeKernel(cl.queue, cl.kernel, 1, NULL, &size, &size, 0, NULL, NULL));
}

static void spin(cl_uint us)
{
	spin_in_groups_of(1, us * ROUNDS_PER_US);
}

static void work_on_host(uint64_t us)
{
	for (uint64_t end = clock_monotonic_ns() + us * 1000; clock_monotonic_ns() < end;)
		continue;
}

static void read_result(void)
{
	CHECK(clEnqueueReadBuffer(cl.queue, buffer, CL_TRUE, 0, 4, host, 0, NULL, NULL));
}

static void small_transfers(void)
{
	size_t size = argument_is("fixed") ? sizeof(host) : PIECE_SIZE;

	for (size_t done = 0; done < sizeof(host); done += size)
		CHECK(clEnqueueWriteBuffer(cl.queue, buffer, CL_TRUE, done, size, host + done, 0,
					   NULL, NULL));
	spin(20000);
}

static void wait_each_launch(void)
{
	for (int i = 0; i < 300; i++) {
		spin(600);
		CHECK(argument_is("fixed") ? clFlush(cl.queue) : clFinish(cl.queue));
		work_on_host(300);
	}
}

static void tiny_kernels(void)
{
	int launches = argument_is("fixed") ? 1 : 40000;

	for (int i = 0; i < launches; i++)
		spin_in_groups_of(1, 40000 / launches * 10);
	spin(20000);
}

static void compile(void)
{
	for (int i = 0; i < 3; i++) {
		const char *variant = (const char *[]){ "", " ", "  " }[i];
		char text[sizeof(source) + 2];

		snprintf(text, sizeof(text), "%s%s", source, variant);
		use_program(argument_is("fixed") ? load_program() : make_program(&cl, text));
	}
	spin(900000);
}

/* PoCL compiles a kernel again for each size of group. The fix is a cache that has them. */
static void warm_up(void)
{
	for (size_t size = 2; size <= 4; size++)
		spin_in_groups_of(size, 1);
	spin(300000);
}

static void host_gap(void)
{
	for (int i = 0; i < 5; i++) {
		spin(60000);
		CHECK(clFlush(cl.queue));
		if (!argument_is("fixed"))
			read_result();
		thapi_range_push("read_input");
		work_on_host(30000);
		thapi_range_pop();
		if (argument_is("fixed"))
			read_result();
	}
}

static void nothing(void)
{
	spin(1);
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{ "small-transfers", small_transfers },
		{ "wait-each-launch", wait_each_launch },
		{ "tiny-kernels", tiny_kernels },
		{ "compile", compile },
		{ "warm-up", warm_up },
		{ "host-gap", host_gap },
		{ "nothing", nothing },
		{ 0 },
	};

	cl = open_on(first_platform(), 0);
	buffer = make_buffer(&cl, sizeof(host));
	use_program(load_program());
	nothing();
	CHECK(clFinish(cl.queue));
	thapi_start();

	uint64_t start = clock_monotonic_ns();

	run_scenario(scenarios, argc, argv);
	read_result();
	printf("%llu\n", (unsigned long long)(clock_monotonic_ns() - start));
	thapi_stop();
	return 0;
}
