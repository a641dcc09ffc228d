// Throws through frames whose stack was taken, before and after that, and names its own unwinder.
#include <cstdio>
#include <dlfcn.h>
#include <stdexcept>

#include "integration_tests/stacks/support.h"

extern "C" void work_open();
extern "C" void work_launch(int which);
extern "C" void work_wait();

namespace solver
{
struct guard {
	~guard()
	{
		puts("unwound");
	}
};

template <class T> OWN_FRAME void step(T)
{
	guard local;

	work_launch(0);
	work_wait();
	throw std::runtime_error("thrown");
}
} // namespace solver

int main()
{
	Dl_info unwinder;

	work_open();
	for (int i = 0; i < 2; i++)
		try {
			solver::step(1.0F);
		} catch (const std::exception &error) {
			puts(error.what());
		}
	dladdr(dlsym(RTLD_DEFAULT, "_Unwind_RaiseException"), &unwinder);
	puts(unwinder.dli_fname);
}
