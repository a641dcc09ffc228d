/* The CUDA driver's API, with every revision and per-thread variant under its own name. */
#pragma once

#define __CUDA_API_VERSION_INTERNAL /* NOLINT(bugprone-reserved-identifier): cuda.h reads it */

#include <cuda.h>
#include <cudaProfiler.h>
#include <cudaProfilerTypedefs.h>
#include <cudaTypedefs.h>
