/* A program's own preload, around the function that -DFUNCTION names. */
#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#define TEXT(name) #name
#define NAME(name) TEXT(name)

#ifndef FUNCTION
#define FUNCTION clFinish
#endif

int FUNCTION(long first, long second);

int FUNCTION(long first, long second)
{
	puts("interposed");
	if (getenv("TEST_DIES_INSIDE"))
		raise(SIGKILL);
	return ((int (*)(long, long))dlsym(RTLD_NEXT, NAME(FUNCTION)))(first, second);
}
