/* Reaches OpenCL through dlsym, and prints the nanoseconds that a range took. */
#include <dlfcn.h>
#include <thapi.h>

#include "integration_tests/helpers/check.h"
#include "utils/format/clock.h"

int main(void)
{
	int (*get_platforms)(unsigned, void *, unsigned *) =
		(int (*)(unsigned, void *, unsigned *))dlsym(dlopen("libOpenCL.so.1", RTLD_NOW),
							     "clGetPlatformIDs");
	unsigned count = 0;
	Dl_info next;

	for (int i = 0; i < 1000; i++)
		CHECK(get_platforms(0, NULL, &count));
	REQUIRE(count);
	/* The hook must leave the caller as it is, or RTLD_NEXT would pass over the tracer. */
	REQUIRE(dladdr(dlsym(RTLD_NEXT, "dlclose"), &next) &&
		strstr(next.dli_fname, "libThapiPreload"));
	thapi_range_push("warm");
	thapi_range_pop();
	thapi_range_push("sleep");

	uint64_t start = clock_monotonic_ns();

	usleep(500000);
	printf("%llu\n", (unsigned long long)(clock_monotonic_ns() - start));
	thapi_range_pop();
}
