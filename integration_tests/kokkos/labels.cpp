// A Kokkos program that uses every kind of label. One of its kernels also launches work on a
// device.
#include <Kokkos_Core.hpp>
#include <Kokkos_Profiling_ProfileSection.hpp>
#include <cstdio>

// From work/work.h, which is not C++.
extern "C" {
void work_open(void);
void work_launch(int which);
void work_wait(void);
}

static void compute()
{
	Kokkos::View<double *> x("x", 1000), y("y", 1000);
	Kokkos::Profiling::ProfilingSection section("section");
	double dot = 0;

	Kokkos::Profiling::pushRegion("solve");
	section.start();
	for (int step = 0; step < 3; step++) {
		Kokkos::View<char *> first("scratch", 80 * (step + 1)), second("scratch", 16);

		Kokkos::parallel_for("fill", 1000, [=](int i) {
			x(i) = i;
			if (!i)
				work_launch(0);
		});
	}
	Kokkos::deep_copy(y, x);
	Kokkos::Profiling::popRegion();
	Kokkos::parallel_reduce(
		"dot", 1000, [=](int i, double &sum) { sum += x(i) * y(i); }, dot);
	section.stop();
	Kokkos::parallel_scan("sums", 1000, [=](int i, double &sum, bool is_final) {
		sum += x(i);
		if (is_final)
			y(i) = sum;
	});
	Kokkos::Profiling::markEvent("converged");
	std::printf("%.0f %.0f\n", dot, y(999));
}

struct Phase {
};

template <typename Number> struct Tagged {
	void operator()(Phase, Number) const
	{
	}
};

static void run_without_labels()
{
	Kokkos::parallel_for(1, [](int) {});
	Kokkos::parallel_for(Kokkos::RangePolicy<Phase>(0, 1), Tagged<int>());
	Kokkos::parallel_for("2nd", 1, [](int) {});
}

int main(int argc, char **argv)
{
	Kokkos::ScopeGuard kokkos(argc, argv);

	if (argc > 1) {
		run_without_labels();
		return 0;
	}
	work_open();
	compute();
	work_wait();
}
