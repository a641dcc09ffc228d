manifests += $(srcdir)/backends/cuda/manifest.yaml
api_flags += $(CUDA_CPPFLAGS)
cuda_generated = generated/cuda_functions.h generated/cuda_schema.json generated/cuda_stubs.S

if WITH_CUDA
built_manifests += $(srcdir)/backends/cuda/manifest.yaml
preload_PROGRAMS += libThapiBackend_cuda.so
BUILT_SOURCES += generated/cuda_functions.h
nodist_schema_DATA += generated/cuda_schema.json
if WITH_LTTNG
preload_PROGRAMS += libThapiLttng_cuda.so
endif
endif

nodist_libThapiBackend_cuda_so_SOURCES = generated/cuda_wrappers.c generated/cuda_stubs.S
libThapiBackend_cuda_so_SOURCES = \
	backends/cuda/accuracy.c backends/cuda/closing.c backends/cuda/commands.c backends/cuda/contexts.c \
	backends/cuda/cupti.c backends/cuda/cupti_library.c backends/cuda/dependent_launches.c backends/cuda/kernels.c \
	backends/cuda/launches.c backends/cuda/locks.c backends/cuda/look_ups.c \
	backends/cuda/contents.c backends/cuda/memory.c backends/cuda/modules.c backends/cuda/timers.c \
	backends/cuda/transfers.c
libThapiBackend_cuda_so_CFLAGS = $(backend_cflags)
libThapiBackend_cuda_so_LDFLAGS = $(backend_ldflags)
libThapiBackend_cuda_so_LDADD = libThapiPreload.so

generated/cuda_wrappers.c: backends/cuda/spec.yaml backends/cuda/manifest.yaml headers/cuda_api.h $(generator_sources) Makefile
	$(AM_V_GEN)$(generate_backend) $(srcdir)/backends/cuda/spec.yaml $(CUDA_CPPFLAGS) $(parser_flags)
$(cuda_generated): generated/cuda_wrappers.c ;

nodist_libThapiLttng_cuda_so_SOURCES = generated/cuda_providers.c
libThapiLttng_cuda_so_SOURCES = $(add_on_sources)
libThapiLttng_cuda_so_CFLAGS = $(add_on_cflags)
libThapiLttng_cuda_so_LDFLAGS = $(library_ldflags)
libThapiLttng_cuda_so_LDADD = $(add_on_libs)

EXTRA_DIST += backends/cuda/spec.yaml headers/cuda_api.h
CLEANFILES += generated/cuda_wrappers.c $(cuda_generated)
