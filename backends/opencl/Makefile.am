manifests += $(srcdir)/backends/opencl/manifest.yaml
api_flags += $(OPENCL_CPPFLAGS)
opencl_generated = generated/opencl_functions.h generated/opencl_schema.json generated/opencl_stubs.S

if WITH_OPENCL
built_manifests += $(srcdir)/backends/opencl/manifest.yaml
preload_PROGRAMS += libThapiBackend_opencl.so
BUILT_SOURCES += generated/opencl_functions.h
nodist_schema_DATA += generated/opencl_schema.json
if WITH_LTTNG
preload_PROGRAMS += libThapiLttng_opencl.so
endif
endif

nodist_libThapiBackend_opencl_so_SOURCES = generated/opencl_wrappers.c generated/opencl_stubs.S
libThapiBackend_opencl_so_SOURCES = \
	backends/opencl/command_buffers.c backends/opencl/commands.c backends/opencl/devices.c \
	backends/opencl/events.c backends/opencl/extensions.c backends/opencl/kernels.c backends/opencl/mappings.c \
	backends/opencl/contents.c backends/opencl/programs.c \
	backends/opencl/memory.c backends/opencl/queues.c backends/opencl/transfers.c backends/opencl/waits.c
libThapiBackend_opencl_so_CFLAGS = $(backend_cflags)
libThapiBackend_opencl_so_LDFLAGS = $(backend_ldflags)
libThapiBackend_opencl_so_LDADD = libThapiPreload.so

generated/opencl_wrappers.c: backends/opencl/spec.yaml backends/opencl/manifest.yaml headers/opencl_api.h $(generator_sources) Makefile
	$(AM_V_GEN)$(generate_backend) $(srcdir)/backends/opencl/spec.yaml $(OPENCL_CPPFLAGS) $(parser_flags)
$(opencl_generated): generated/opencl_wrappers.c ;

nodist_libThapiLttng_opencl_so_SOURCES = generated/opencl_providers.c
libThapiLttng_opencl_so_SOURCES = $(add_on_sources)
libThapiLttng_opencl_so_CFLAGS = $(add_on_cflags)
libThapiLttng_opencl_so_LDFLAGS = $(library_ldflags)
libThapiLttng_opencl_so_LDADD = $(add_on_libs)

EXTRA_DIST += backends/opencl/spec.yaml headers/opencl_api.h
CLEANFILES += generated/opencl_wrappers.c $(opencl_generated)
