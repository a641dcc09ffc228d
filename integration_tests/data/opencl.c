#include <pthread.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include "headers/thapi.h"
#include "integration_tests/data/data.h"
#include "integration_tests/opencl/setup.h"

#define SIDE 512
#define BYTES ((size_t)SIDE * SIDE * 4)
#define REPEATS 10

static struct opencl cl;
static cl_program program;

void data_make_kernel(void)
{
	if (cl.kernel)
		CHECK(clReleaseKernel(cl.kernel));
	cl.kernel = kernel_of(program, "add");
}

void data_build(void)
{
	if (program)
		CHECK(clReleaseProgram(program));
	program = make_program(&cl, "kernel void add(global uint *x, uint n) { if (n) *x += n; }");
	data_make_kernel();
}

void data_open(void)
{
	cl = open_on(first_platform(), 0);
}

void *data_allocate(size_t bytes)
{
	return make_buffer(&cl, bytes);
}

void data_free(void *memory)
{
	CHECK(clReleaseMemObject(memory));
}

static void *map(cl_mem buffer, cl_map_flags flags, size_t bytes)
{
	void *mapped =
		clEnqueueMapBuffer(cl.queue, buffer, CL_TRUE, flags, 0, bytes, 0, NULL, NULL, NULL);

	REQUIRE(mapped);
	return mapped;
}

void *data_allocate_pinned(size_t bytes)
{
	return map(clCreateBuffer(cl.context, CL_MEM_ALLOC_HOST_PTR, bytes, NULL, NULL),
		   CL_MAP_WRITE, bytes);
}

void data_upload(void *memory, const void *host, size_t bytes)
{
	CHECK(clEnqueueWriteBuffer(cl.queue, memory, CL_FALSE, 0, bytes, host, 0, NULL, NULL));
}

void data_download(void *host, void *memory, size_t bytes)
{
	CHECK(clEnqueueReadBuffer(cl.queue, memory, CL_FALSE, 0, bytes, host, 0, NULL, NULL));
}

static void add(cl_mem memory, cl_uint number)
{
	if (!program)
		data_build();
	CHECK(clSetKernelArg(cl.kernel, 0, sizeof(cl_mem), &memory));
	CHECK(clSetKernelArg(cl.kernel, 1, sizeof(number), &number));
	launch(cl.queue, cl.kernel, NULL);
}

void data_use(void *memory)
{
	add(memory, 0);
}

void data_change(void *memory)
{
	add(memory, 1);
}

void data_wait(void)
{
	CHECK(clFinish(cl.queue));
}

static cl_mem make_image(void)
{
	cl_mem image = clCreateImage(cl.context, 0, &(cl_image_format){ CL_RGBA, CL_UNSIGNED_INT8 },
				     &(cl_image_desc){ .image_type = CL_MEM_OBJECT_IMAGE2D,
						       .image_width = SIDE,
						       .image_height = SIDE },
				     NULL, NULL);

	REQUIRE(image);
	return image;
}

/* A sub-buffer takes nothing, and keeps its buffer; a failed call changes nothing. */
static void memory(void)
{
	cl_mem whole = make_buffer(&cl, 4096);
	cl_mem part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION,
					&(cl_buffer_region){ 0, 1024 }, NULL);

	data_free(whole);

	cl_mem image = make_image();
	void *shared = clSVMAlloc(cl.context, 0, 100, 0);

	REQUIRE(!clCreateBuffer(cl.context, 0, 0, NULL, NULL) && clReleaseMemObject(NULL));
	data_free(part);
	CHECK(clRetainMemObject(image));
	data_free(image);
	clSVMFree(cl.context, shared);
	shared = clSVMAlloc(cl.context, 0, 200, 0);
	CHECK(clEnqueueSVMFree(cl.queue, 1, &shared, NULL, NULL, 0, NULL, NULL));
	data_wait();
	expect("memory == [%zu, 4, %zu, 1]", 4096 + BYTES + 100, BYTES);
}

static void *allocate_often(void *unused)
{
	for (int i = 0; i < 5000; i++)
		data_free(data_allocate(100));
	return unused;
}

static void threads_and_child(void)
{
	cl_mem inherited = data_allocate(10000);
	pthread_t threads[4];
	int status;

	for (int i = 0; i < 4; i++)
		REQUIRE(!pthread_create(&threads[i], NULL, allocate_often, NULL));
	for (int i = 0; i < 4; i++)
		REQUIRE(!pthread_join(threads[i], NULL));
	if (!fork()) {
		data_free(inherited);
		data_allocate(7);
		_exit(0);
	}
	REQUIRE(wait(&status) > 0 && !status);
	expect("memory[1:] == [20002, 10007, 2]");
	expect("[.memory.devices[].peak] | sort | .[0] == 7 and .[1] >= 10100 and .[1] <= 10400");
}

/* The rows are further apart on the host, and what is between them changes. */
static void images_and_rectangles(void)
{
	const size_t zero[3] = { 0 };
	const size_t pitch = (size_t)SIDE * 8;
	char *host = distinctive_data(2 * BYTES);
	cl_mem image = make_image();
	cl_mem buffer = make_buffer(&cl, BYTES);

	thapi_range_push("all");
	for (int i = 0; i <= REPEATS; i++) {
		host[pitch - 1]++;
		CHECK(clEnqueueWriteImage(cl.queue, image, CL_TRUE, zero,
					  (size_t[]){ SIDE, SIDE, 1 }, pitch, 0, host, 0, NULL,
					  NULL));
		CHECK(clEnqueueWriteBufferRect(cl.queue, buffer, CL_TRUE, zero, zero,
					       (size_t[]){ pitch / 2, SIDE, 1 }, 0, 0, pitch, 0,
					       host, 0, NULL, NULL));
	}
	thapi_range_pop();
}

/* Half of the maps for writing write nothing. */
static void maps(void)
{
	cl_mem buffer = make_buffer(&cl, BYTES);

	data_upload(buffer, distinctive_data(BYTES), BYTES);
	data_wait();
	thapi_range_push("all");
	for (int i = 0; i < 2 * REPEATS; i++) {
		char *mapped = map(buffer, CL_MAP_READ | CL_MAP_WRITE, BYTES);

		mapped[BYTES - 1] = (char)(mapped[BYTES - 1] + i % 2);
		CHECK(clEnqueueUnmapMemObject(cl.queue, buffer, mapped, 0, NULL, NULL));
		data_wait();
	}
	thapi_range_pop();
}

static void bad_arguments(void)
{
	cl_mem buffer = make_buffer(&cl, 4096);
	char *pages = mmap(NULL, 8192, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	const size_t zero[3] = { 0 };
	const size_t huge[3] = { 1, SIZE_MAX / 4, 2 };

	REQUIRE(!mprotect(pages + 4096, 4096, PROT_NONE));
	printf("%d", clEnqueueWriteBuffer(cl.queue, buffer, 1, 0, 8192, pages, 0, NULL, NULL));
	printf(" %d", clEnqueueWriteBuffer(cl.queue, buffer, 1, 0, SIZE_MAX, pages, 0, NULL, NULL));
	printf(" %d", clEnqueueWriteBuffer(cl.queue, buffer, 1, 0, 64, NULL, 0, NULL, NULL));
	printf(" %d", clEnqueueWriteBuffer(cl.queue, NULL, 1, 0, 64, pages, 0, NULL, NULL));
	printf(" %d", clEnqueueReadBuffer(cl.queue, buffer, 0, 1, 4096, pages, 0, NULL, NULL));
	printf(" %d", clEnqueueWriteBufferRect(cl.queue, buffer, 1, zero, zero, NULL, 0, 0, 0, 0,
					       pages, 0, NULL, NULL));
	printf(" %d", clEnqueueWriteBufferRect(cl.queue, buffer, 1, zero, zero, huge, 0, 0, 0, 0,
					       pages, 0, NULL, NULL));
	printf(" %d\n", clEnqueueWriteImage(cl.queue, buffer, 1, zero, (size_t[]){ 1, 1, 1 }, 0, 0,
					    pages, 0, NULL, NULL));
}

/* The tracer cannot read the buffer before the program opens the gate, and must not wait for it. */
static void gate(void)
{
	cl_mem buffer = make_buffer(&cl, 4096);
	cl_event closed = make_gate(&cl);
	unsigned *host = distinctive_data(4096);
	unsigned result[1024];

	CHECK(clEnqueueBarrierWithWaitList(cl.queue, 1, &closed, NULL));
	for (int i = 0; i < REPEATS; i++)
		data_upload(buffer, host, 4096);
	data_download(result, buffer, sizeof(result));
	host[0] = 77;
	CHECK(clSetUserEventStatus(closed, CL_COMPLETE));
	data_wait();
	printf("%u %u\n", result[0], result[1023]);
}

const struct scenario own_scenarios[] = {
	{ "memory", memory },
	{ "images-and-rectangles", images_and_rectangles },
	{ "threads-and-child", threads_and_child },
	{ "maps", maps },
	{ "bad-arguments", bad_arguments },
	{ "gate", gate },
	{ 0 },
};
