/* With -DNO_PROBES, the same program without its probes. */
#include <stdio.h>
#include <thapi_probe.h>

#ifdef THAPI_USE_UST
#include "app.h"
#endif

#ifdef NO_PROBES
#undef THAPI_PROBE
#define THAPI_PROBE(...)
#endif

int main(int argc, char **argv)
{
	THAPI_PROBE(app, begin);
	THAPI_PROBE(app, step, argc + 40, argv[1]);
	THAPI_PROBE(app, ten, 1, 2, 3, 4, 5, 6, 7, 8, 9, argc);
#ifndef THAPI_USE_UST
	THAPI_PROBE(app, twelve, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, argc * 6);
#endif
	return puts(argv[argc - 1]) < 0;
}
