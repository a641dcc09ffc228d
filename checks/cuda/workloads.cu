// workloads NAME: prints a result that is the same in every run.
#include <cuda_profiler_api.h>

#include <cstring>
#include <numeric>
#include <thread>
#include <vector>

#include "support.cu"

const int COUNT = 256;

// Takes the same time at any clock speed, and gives each length a name of its own.
template <int microseconds> __global__ void add_one_in(int *values)
{
	unsigned long long start, now;

	asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(start));
	do
		asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
	while ((long long)(now - start) < microseconds * 1000ll);
	values[threadIdx.x]++;
}

struct Lane {
	cudaStream_t stream;
	int *values;

	Lane()
	{
		CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
		CHECK(cudaMalloc(&values, COUNT * sizeof(int)));
		CHECK(cudaMemsetAsync(values, 0, COUNT * sizeof(int), stream));
	}

	template <int microseconds> void launch(int times)
	{
		for (int i = 0; i < times; i++)
			add_one_in<microseconds><<<1, COUNT, 0, stream>>>(values);
		CHECK(cudaGetLastError());
	}

	void print_sum()
	{
		std::vector<int> host(COUNT);

		CHECK(cudaMemcpyAsync(host.data(), values, COUNT * sizeof(int), cudaMemcpyDefault,
				      stream));
		CHECK(cudaStreamSynchronize(stream));
		printf("%d\n", std::accumulate(host.begin(), host.end(), 0));
	}
};

static void kernels()
{
	Lane lane;

	lane.launch<1000>(20);
	lane.launch<100>(200);
	lane.launch<0>(100001);
	lane.print_sum();
}

static void streams()
{
	std::vector<Lane> lanes(4);
	std::vector<std::thread> threads;

	for (Lane &lane : lanes)
		threads.emplace_back([&lane] { lane.launch<200>(200); });
	for (size_t i = 0; i < lanes.size(); i++) {
		threads[i].join();
		lanes[i].print_sum();
	}
}

// The second thread launches enough for the tracer to read its events while the capture is open.
static void graph()
{
	Lane captured, beside;
	cudaGraph_t recording;
	cudaGraphExec_t executable;

	beside.launch<0>(1);
	CHECK(cudaDeviceSynchronize());
	CHECK(cudaStreamBeginCapture(captured.stream, cudaStreamCaptureModeGlobal));
	captured.launch<150>(2);
	std::thread([&beside] { beside.launch<0>(2000); }).join();
	captured.launch<150>(1);
	CHECK(cudaStreamEndCapture(captured.stream, &recording));
	CHECK(cudaGraphInstantiateWithFlags(&executable, recording, 0));
	for (int i = 0; i < 100; i++)
		CHECK(cudaGraphLaunch(executable, captured.stream));
	captured.print_sum();
	beside.print_sum();
}

static void reset()
{
	for (int round = 0; round < 3; round++) {
		Lane lane;

		lane.launch<500>(20);
		lane.print_sum();
		lane.launch<500>(20);
		CHECK(cudaDeviceReset());
	}
}

static void region()
{
	Lane lane;

	lane.launch<0>(3);
	CHECK(cudaProfilerStart());
	lane.launch<0>(5);
	lane.print_sum();
	CHECK(cudaProfilerStop());
	lane.launch<0>(7);
}

int main(int argc, char **argv)
{
	const struct {
		const char *name;
		void (*run)();
	} workloads[] = { { "kernels", kernels },
			  { "streams", streams },
			  { "graph", graph },
			  { "reset", reset },
			  { "region", region } };

	for (const auto &workload : workloads)
		if (argc == 2 && !strcmp(argv[1], workload.name)) {
			workload.run();
			return 0;
		}
	fputs("usage: workloads kernels|streams|graph|reset|region\n", stderr);
	return 2;
}
