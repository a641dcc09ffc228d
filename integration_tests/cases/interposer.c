/* A program's own preload, around the function that -DFUNCTION names. */
#include <dlfcn.h>
#include <stdio.h>

#define TEXT(name) #name
#define NAME(name) TEXT(name)

#ifndef FUNCTION
#define FUNCTION clFinish
#endif

int FUNCTION(long first, long second);

int FUNCTION(long first, long second)
{
	puts("interposed");
	return ((int (*)(long, long))dlsym(RTLD_NEXT, NAME(FUNCTION)))(first, second);
}
