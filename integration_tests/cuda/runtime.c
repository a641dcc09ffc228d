/*
 * Uses the real CUDA runtime. On the test driver that makes its look-ups, and then gives up for
 * want of the driver's private tables.
 */
#include <cuda_profiler_api.h>
#include <cuda_runtime_api.h>
#include <stdio.h>

int main(void)
{
	int version = 0;
	int count = 0;
	struct cudaChannelFormatDesc format =
		cudaCreateChannelDesc(1, 2, 3, 4, cudaChannelFormatKindFloat);

	cudaRuntimeGetVersion(&version);
	printf("runtime %d, format %d %d %d\n", version, format.x, format.w, format.f);
	printf("devices: %s\n", cudaGetErrorName(cudaGetDeviceCount(&count)));
	cudaProfilerStart();
	printf("launch: %d\n",
	       cudaLaunchKernel(NULL, (dim3){ 1, 2, 3 }, (dim3){ 4, 5, 6 }, NULL, 7, NULL));
	cudaProfilerStop();
	return 0;
}
