/* A program that passes for a Python of another VERSION or build, and aborts if it is asked
 * anything. */
#include <stdlib.h>

#include "integration_tests/python/launcher.h"

#ifndef VERSION
#define VERSION 0x030e00f0
#endif

const unsigned long Py_Version = VERSION;
char PyCode_Type[1];

#define ABORTING(name)   \
	void name(void)  \
	{                \
		abort(); \
	}

ABORTING(PyGILState_GetThisThreadState)
ABORTING(PyThreadState_GetUnchecked)
ABORTING(Py_IsFinalizing)
#ifdef MARK_OF_BUILD
ABORTING(MARK_OF_BUILD)
#endif

int main(void)
{
	start();
	launch_as("native");
	return 0;
}
