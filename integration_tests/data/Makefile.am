# One program, built for each API.
data_sources = integration_tests/data/data.h integration_tests/data/waste.c
if WITH_OPENCL
test_programs += integration_tests/data/cl
endif
if WITH_CUDA
test_programs += integration_tests/data/cuda
endif
if WITH_LEVEL_ZERO
test_programs += integration_tests/data/ze
endif
integration_tests_data_cl_SOURCES = $(data_sources) integration_tests/data/opencl.c
integration_tests_data_cuda_SOURCES = $(data_sources) integration_tests/data/cuda.c
integration_tests_data_cuda_LDADD = $(cuda_driver)
integration_tests_data_ze_SOURCES = $(data_sources) integration_tests/data/ze.c
integration_tests_data_ze_LDADD = -lze_loader
