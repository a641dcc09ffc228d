/* Kernels of scripted lengths on the CUDA test driver: one of 1000 s, and 1 to 100 ms in disorder.
 */
#include "integration_tests/cuda/setup.h"

int main(void)
{
	use_device(0);

	CUfunction step = kernel("step");

	launch(kernel("long"), 1000000000, NULL);
	for (unsigned i = 1; i <= 100; i++)
		launch(step, 1000 * (i * 37 % 101), NULL);
	CHECK(cuCtxSynchronize());
	expect(".device.data.step | [.first / 37e6, .median / 50e6, .p95 / 95e6, .stddev / 28.866e6]"
	       " | map(. - 1 | fabs) | max < 0.04 and .[0] < 1e-6 and .[3] < 1e-4");
}
