# One program, built for each API.
work_sources = integration_tests/work/scenarios.c integration_tests/work/work.h
if WITH_OPENCL
test_programs += integration_tests/work/cl
endif
if WITH_CUDA
test_programs += integration_tests/work/cuda
endif
if WITH_LEVEL_ZERO
test_programs += integration_tests/work/ze
endif
integration_tests_work_cl_SOURCES = $(work_sources) integration_tests/work/opencl.c
integration_tests_work_cuda_SOURCES = $(work_sources) integration_tests/work/cuda.c
integration_tests_work_cuda_LDADD = $(cuda_driver)
integration_tests_work_ze_SOURCES = $(work_sources) integration_tests/work/ze.c
integration_tests_work_ze_LDADD = -lze_loader
