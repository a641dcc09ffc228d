// For calls.c: in place of a call, what BENCH_KOKKOS names, on a real Kokkos and with no work.
#include <Kokkos_Core.hpp>
#include <cstdlib>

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
	const std::string kind = std::getenv("BENCH_KOKKOS") ?: "kernel";
	const std::string to = "to", from = "from";
	const auto host = Kokkos::Tools::make_space_handle("Host");

	if (kind == "kernel") {
		while (count--)
			Kokkos::parallel_for(label, Kokkos::RangePolicy<>(0, 0), [](int) {});
	} else if (kind == "copy") {
		while (count--) {
			Kokkos::Tools::beginDeepCopy(host, to, &to, host, from, &from, 1);
			Kokkos::Tools::endDeepCopy();
		}
	} else {
		while (count--) {
			Kokkos::Tools::allocateData(host, to, &to, 1);
			Kokkos::Tools::deallocateData(host, to, &to, 1);
		}
	}
}
