// For calls.c: in place of a call, one of a real Kokkos' kernels that has nothing to do.
#include <Kokkos_Core.hpp>

extern "C" {
#include "benchmarks/api.h"
}

void api_prepare_calls(void)
{
	static Kokkos::ScopeGuard kokkos;
}

void api_make_cheapest_calls(long count)
{
	const std::string label = "solve the system";

	while (count--)
		Kokkos::parallel_for(label, Kokkos::RangePolicy<>(0, 0), [](int) {});
}
