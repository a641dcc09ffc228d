/* The application's own preloaded library, which finds the next definitions with RTLD_NEXT. */
#include <dlfcn.h>

#include "headers/opencl_api.h"
#include "integration_tests/helpers/check.h"

#define NEXT(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

cl_int clFlush(cl_command_queue command_queue)
{
	puts("interposed clFlush");
	return NEXT(clFlush)(command_queue);
}

/* If RTLD_NEXT were taken from the tracer's place, this would find itself. */
int puts(const char *s)
{
	fputs("interposed puts: ", stdout);
	return NEXT(puts)(s);
}
