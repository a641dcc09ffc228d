// Included by each program.
#include <cstdio>
#include <cstdlib>

#define CHECK(call) check((int)(call), #call)

static void check(int status, const char *call)
{
	if (status) {
		fprintf(stderr, "%s failed with %d\n", call, status);
		exit(1);
	}
}
