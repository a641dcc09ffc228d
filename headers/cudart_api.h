/* The shared CUDA runtime's API, with every revision and per-thread variant under its own name. */
#pragma once

/* NOLINTBEGIN(bugprone-reserved-identifier): these names are NVIDIA's */
#define __CUDA_API_VERSION_INTERNAL

#include <cuda_profiler_api.h>
#include <cuda_runtime_api.h>

#define CUDART_MAJOR (CUDART_VERSION / 1000)

/* What nvcc makes of <<<...>>>. The toolkit declares them only for nvcc. */
#if CUDART_MAJOR >= 13
cudaError_t __cudaLaunchKernel(cudaKernel_t kernel, dim3 gridDim, dim3 blockDim, void **args,
			       size_t sharedMem, cudaStream_t stream);
cudaError_t __cudaLaunchKernel_ptsz(cudaKernel_t kernel, dim3 gridDim, dim3 blockDim, void **args,
				    size_t sharedMem, cudaStream_t stream);
#endif
/* NOLINTEND(bugprone-reserved-identifier) */
