#include <dlfcn.h>

#include "headers/opencl_api.h"
#include "integration_tests/helpers/check.h"

int run(void);

int run(void)
{
	CHECK(clUnloadPlatformCompiler(NULL));
	/* The default scope of a plugin includes its own dependencies. */
	CHECK(((__typeof__(&clUnloadCompiler))dlsym(RTLD_DEFAULT, "clUnloadCompiler"))());
	return 0;
}
