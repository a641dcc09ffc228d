/* A library for dlopen, built with several values of INNER and FRAME_SIZE. */
#include "integration_tests/stacks/support.h"

#ifndef INNER
#define INNER inner
#define FRAME_SIZE 1000
#endif

static OWN_FRAME void INNER(void (*function)(void))
{
	volatile char frame[FRAME_SIZE];

	frame[0] = 0;
	function();
	frame[1] = frame[0];
}

void call_back(void (*function)(void))
{
	INNER(function);
	STAY();
}

static OWN_FRAME void hidden_loop(long rounds)
{
	spin(rounds);
}

void busy_library(long rounds)
{
	hidden_loop(rounds);
	STAY();
}
