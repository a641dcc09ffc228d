// tasks usm|buffers|errors|threads|graph|waits|toggle [in-order]: SYCL's ways to give work and to
// wait. The tests find a line by the comment at its end.
#include <sycl/sycl.hpp>
#include <thapi.h>

#include <cstdio>
#include <string>
#include <thread>

/* Only the test of the toggle loads libThapi.so, which switches recording off. */
#pragma weak thapi_start
#pragma weak thapi_stop

class Fill;
class Scale;
class Sum;

static sycl::event fill(sycl::queue &queue, int *numbers)
{
	auto kernel = [=](sycl::id<1> i) { numbers[i] = 1; }; // fill

	return queue.parallel_for<Fill>(1024, kernel);
}

static void usm(sycl::queue &queue, int *numbers)
{
	static int host[1024];
	auto scale = [=](sycl::handler &group) {
		group.parallel_for<Scale>(1024, [=](sycl::id<1> i) { numbers[i] *= 2; });
	};

	queue.memcpy(numbers, host, sizeof(host)).wait(); // upload
	fill(queue, numbers).wait();
	for (int i = 0; i < 10; i++) {
		queue.submit(scale); // scale
		queue.wait();	     // wait
	}
	queue.memcpy(host, numbers, sizeof(host)).wait(); // download
	printf("%d\n", host[5]);
}

static void buffers(sycl::queue &queue)
{
	static int host[256];
	sycl::buffer<int> buffer(host, 256);
	auto sum = [&](sycl::handler &group) {
		sycl::accessor numbers(buffer, group);

		group.parallel_for<Sum>(256, [=](sycl::id<1> i) { numbers[i] += 3; });
	};
	auto on_host = [&](sycl::handler &group) {
		sycl::accessor numbers(buffer, group, sycl::read_only_host_task);

		group.host_task([=] { printf("%d\n", numbers[7]); });
	};

	for (int i = 0; i < 3; i++)
		queue.submit(sum); // sum
	queue.submit(on_host);	   // host
}

// The runtime refuses these in the midst of a task.
static void errors(sycl::queue &queue, int *numbers)
{
	for (int i = 0; i < 100; i++)
		try {
			if (i % 2)
				queue.parallel_for(sycl::nd_range<1>(1 << 20, 1 << 20),
						   [=](sycl::nd_item<1>) { *numbers = 1; });
			else
				queue.memcpy(nullptr, numbers, 4);
		} catch (const sycl::exception &) {
			printf("refused ");
		}
	fill(queue, numbers);
}

static void graph(sycl::queue &queue, int *numbers)
{
	sycl::ext::oneapi::experimental::command_graph graph(queue.get_context(),
							     queue.get_device());

	graph.begin_recording(queue);
	fill(queue, numbers);
	graph.end_recording();

	auto executable = graph.finalize();

	for (int i = 0; i < 5; i++)
		queue.ext_oneapi_graph(executable).wait(); // graph
}

int main(int count, char **arguments)
{
	const std::string way = arguments[1];
	sycl::queue queue =
		count > 2 ? sycl::queue(sycl::property::queue::in_order()) : sycl::queue();
	int *numbers = sycl::malloc_device<int>(1024, queue);
	auto launch = [&] {
		for (int i = 0; i < 50; i++)
			fill(queue, numbers);
	};

	if (way == "usm") {
		usm(queue, numbers);
	} else if (way == "buffers") {
		buffers(queue);
	} else if (way == "errors") {
		errors(queue, numbers);
	} else if (way == "graph") {
		graph(queue, numbers);
	} else if (way == "waits") {
		fill(queue, numbers).wait();
		thapi_start();
		for (int i = 0; i < 2000; i++)
			fill(queue, numbers).wait();
		thapi_stop();
	} else if (way == "threads") {
		std::thread other(launch);

		launch();
		other.join();
	} else {
		launch();
		thapi_start();
		fill(queue, numbers).wait();
		thapi_stop();
		launch();
	}
	queue.wait();
	sycl::free(numbers, queue);
	puts("done");
}
