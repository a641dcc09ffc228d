# The CUDA test driver, a build of it without CUDA 12.3's functions, and the test CUPTI.
cuda_driver = integration_tests/drivers/cuda/libcuda.so.1
cuda_driver_ldflags = $(library_ldflags) -Wl,-Bsymbolic,-z,nodelete,-soname,libcuda.so.1

if WITH_CUDA
test_programs += \
	integration_tests/drivers/cuda/libcuda.so.1 \
	integration_tests/drivers/cuda/old.so \
	integration_tests/cuda/accuracy \
	integration_tests/cuda/commands \
	integration_tests/cuda/endings \
	integration_tests/cuda/look_ups \
	integration_tests/cuda/streams
endif
if WITH_CUPTI
test_programs += integration_tests/drivers/cupti.so integration_tests/cuda/with_cupti
endif

integration_tests_drivers_cuda_libcuda_so_1_SOURCES = \
	integration_tests/drivers/cuda/contexts.c \
	integration_tests/drivers/cuda/controls.h \
	integration_tests/drivers/cuda/driver.h \
	integration_tests/drivers/cuda/events.c \
	integration_tests/drivers/cuda/graphs.c \
	integration_tests/drivers/cuda/kernels.c \
	integration_tests/drivers/cuda/look_ups.c \
	integration_tests/drivers/cuda/memory.c \
	integration_tests/drivers/cuda/process.c \
	integration_tests/drivers/cuda/streams.c
integration_tests_drivers_cuda_libcuda_so_1_CFLAGS = $(driver_cflags)
integration_tests_drivers_cuda_libcuda_so_1_LDFLAGS = $(cuda_driver_ldflags)
integration_tests_drivers_cuda_libcuda_so_1_LDADD =
integration_tests_drivers_cuda_old_so_SOURCES = $(integration_tests_drivers_cuda_libcuda_so_1_SOURCES)
integration_tests_drivers_cuda_old_so_CFLAGS = $(driver_cflags) -DOLD_DRIVER
integration_tests_drivers_cuda_old_so_LDFLAGS = $(cuda_driver_ldflags)
integration_tests_drivers_cuda_old_so_LDADD =
integration_tests_drivers_cupti_so_SOURCES = integration_tests/drivers/cupti.c
integration_tests_drivers_cupti_so_CFLAGS = $(driver_cflags)
integration_tests_drivers_cupti_so_LDFLAGS = $(library_ldflags)
integration_tests_drivers_cupti_so_LDADD = $(cuda_driver)

integration_tests_cuda_accuracy_LDADD = $(cuda_driver)
integration_tests_cuda_with_cupti_LDADD = $(cuda_driver)
integration_tests_cuda_commands_LDADD = $(cuda_driver)
integration_tests_cuda_endings_LDADD = $(cuda_driver)
integration_tests_cuda_look_ups_LDADD =
integration_tests_cuda_streams_LDADD = $(cuda_driver)
