/* A runtime that only says which file it is, and counts its calls since it was loaded. */
#include <dlfcn.h>

#include "headers/opencl_api.h"
#include "integration_tests/helpers/check.h"

static int calls;

cl_int clUnloadCompiler(void)
{
	Dl_info own;

	REQUIRE(dladdr(&calls, &own));
	printf("%s call %d\n", strrchr(own.dli_fname, '/') + 1, ++calls);
	return CL_SUCCESS;
}

/* A runtime's calls to its own exports are not the application's. */
cl_int clUnloadPlatformCompiler(cl_platform_id platform)
{
	(void)platform;
	return clUnloadCompiler();
}

/* Not functions that the tracer wraps, though they look like them. */
void *clEnqueueMemcpyINTEL_variable __asm__("clEnqueueMemcpyINTEL") = &calls;
int clFinishEverything(void);

int clFinishEverything(void)
{
	return puts("not ours") < 0;
}
