// queues in-order|out-of-order launches|profiling|graph|branching-graph: 1,000 kernels of 16
// groups.
#include <sycl/sycl.hpp>

#include <cstdio>
#include <string>

namespace graphs = sycl::ext::oneapi::experimental;

class Step;

static sycl::event step(sycl::queue &queue, int *numbers,
			const std::vector<sycl::event> &after = {})
{
	return queue.parallel_for<Step>(
		sycl::nd_range<1>(1024, 64), after,
		[=](sycl::nd_item<1> item) { numbers[item.get_global_id(0)]++; });
}

static void profile(sycl::queue &queue, int *numbers)
{
	using namespace sycl::info::event_profiling;

	for (int i = 0; i < 1000; i++) {
		sycl::event event = step(queue, numbers);

		// Most are dropped unread, which lets the adapter reuse them while they are under
		// way.
		if (i % 250 == 249)
			printf("%lu ns\n", event.get_profiling_info<command_end>() -
						   event.get_profiling_info<command_start>());
	}
}

static void replay(sycl::queue &queue, int *numbers, bool branches)
{
	graphs::command_graph graph(queue.get_context(), queue.get_device());

	graph.begin_recording(queue);

	sycl::event first = step(queue, numbers);
	sycl::event second = step(queue, numbers, { first });
	sycl::event third = step(queue, numbers, { branches ? first : second });

	step(queue, numbers, { branches ? second : third, third });
	graph.end_recording();

	auto executable = graph.finalize();

	for (int i = 0; i < 250; i++) {
		queue.ext_oneapi_graph(executable);
		if (i % 5 == 4)
			queue.wait();
	}
}

int main(int, char **argv)
{
	const std::string way = argv[2];
	using in_order = sycl::property::queue::in_order;
	using profiling = sycl::property::queue::enable_profiling;
	const sycl::property_list properties[2][2] = {
		{ {}, { profiling() } }, { { in_order() }, { in_order(), profiling() } }
	};
	sycl::queue queue(properties[std::string(argv[1]) == "in-order"][way == "profiling"]);
	int *numbers = sycl::malloc_device<int>(1024, queue);

	if (way == "profiling")
		profile(queue, numbers);
	else if (way != "launches")
		replay(queue, numbers, way == "branching-graph");
	for (int i = 0; way == "launches" && i < 1000; i++)
		step(queue, numbers);
	queue.wait();
	sycl::free(numbers, queue);
	puts("done");
}
