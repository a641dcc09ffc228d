// Multiplies matrices of small whole numbers with cuBLAS, so that the result is exact.
#include <cublas_v2.h>

#include <numeric>
#include <vector>

#include "support.cu"

int main()
{
	const int n = 4096;
	const float one = 1, zero = 0;
	std::vector<float> host(n * n);
	size_t bytes = host.size() * sizeof(float);
	float *factor, *product;
	cublasHandle_t handle;

	for (size_t i = 0; i < host.size(); i++)
		host[i] = (float)(i % 3);
	CHECK(cublasCreate(&handle));
	CHECK(cudaMalloc(&factor, bytes));
	CHECK(cudaMalloc(&product, bytes));
	CHECK(cudaMemcpy(factor, host.data(), bytes, cudaMemcpyHostToDevice));
	for (int i = 0; i < 50; i++)
		CHECK(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, factor, n,
				  factor, n, &zero, product, n));
	CHECK(cudaMemcpy(host.data(), product, bytes, cudaMemcpyDeviceToHost));
	printf("%.0f\n", std::accumulate(host.begin(), host.end(), 0.0));
	CHECK(cublasDestroy(handle));
}
