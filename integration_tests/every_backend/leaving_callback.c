/* leaving_callback jump|exception|builtin: leaves a build's callback so, and then runs 5 kernels.
 */
#include <setjmp.h>

#include "integration_tests/opencl/setup.h"

void throw_one(void);
void catch_from(void (*function)(void));

static struct opencl cl;
static const char *way;
static jmp_buf back;
static void *builtin_back[5];

static void CL_CALLBACK leave(cl_program program, void *unused)
{
	(void)program, (void)unused;
	if (!strcmp(way, "jump"))
		longjmp(back, 1);
	if (!strcmp(way, "builtin"))
		__builtin_longjmp(builtin_back, 1);
	throw_one();
}

static void build(void)
{
	const char *source = "kernel void unused(void) {}";

	clBuildProgram(clCreateProgramWithSource(cl.context, 1, &source, NULL, NULL), 1, &cl.device,
		       "", leave, NULL);
	abort();
}

int main(int argc, char **argv)
{
	way = argv[argc - 1];
	cl = open_with_kernel(0);
	if (!setjmp(back) && !__builtin_setjmp(builtin_back))
		catch_from(build);
	for (int i = 0; i < 5; i++)
		launch(cl.queue, cl.kernel, NULL);
	return clFinish(cl.queue);
}
