// saxpy [in-order]: two copies to the device, 100 kernels, and a copy back.
#include <sycl/sycl.hpp>

#include <cstdio>
#include <vector>

class Saxpy;

int main(int argc, char **)
{
	const size_t count = 1024;
	sycl::queue queue =
		argc > 1 ? sycl::queue(sycl::property::queue::in_order()) : sycl::queue();
	std::vector<float> host(count, 1);
	float *x = sycl::malloc_device<float>(count, queue);
	float *y = sycl::malloc_device<float>(count, queue);

	queue.copy(host.data(), x, count);
	queue.copy(host.data(), y, count);
	queue.wait();

	sycl::event last;

	for (int i = 0; i < 100; i++)
		last = queue.parallel_for<Saxpy>(
			sycl::nd_range<1>(count, 64), last, [=](sycl::nd_item<1> item) {
				y[item.get_global_id(0)] += 2 * x[item.get_global_id(0)];
			});
	queue.copy(y, host.data(), count, last).wait();
	printf("%g\n", host[0]);
	sycl::free(x, queue);
	sycl::free(y, queue);
}
