// launch_cost plain|timed: prints the median nanoseconds of an empty launch, at 100 to a wait.
// "timed" records and reads a pair of events for each, as a program that profiles itself does.
#include <algorithm>
#include <chrono>
#include <cstring>
#include <vector>

#include "support.cu"

const int BATCH = 100;

__global__ void empty()
{
}

int main(int argc, char **argv)
{
	bool timed = argc == 2 && !strcmp(argv[1], "timed");
	std::vector<double> samples;
	cudaEvent_t events[BATCH][2];
	cudaStream_t stream;
	float milliseconds;

	CHECK(cudaStreamCreate(&stream));
	for (int i = 0; i < 2 * BATCH; i++)
		CHECK(cudaEventCreate(&events[i / 2][i % 2]));
	while (samples.size() < 500) {
		auto start = std::chrono::steady_clock::now();

		for (auto &pair : events) {
			if (timed)
				CHECK(cudaEventRecord(pair[0], stream));
			empty<<<1, 1, 0, stream>>>();
			if (timed)
				CHECK(cudaEventRecord(pair[1], stream));
		}
		CHECK(cudaStreamSynchronize(stream));
		for (int i = 0; timed && i < BATCH; i++)
			CHECK(cudaEventElapsedTime(&milliseconds, events[i][0], events[i][1]));
		samples.push_back(std::chrono::duration<double, std::nano>(
					  std::chrono::steady_clock::now() - start)
					  .count());
	}
	std::sort(samples.begin(), samples.end());
	printf("%.0f\n", samples[samples.size() / 2] / BATCH);
}
