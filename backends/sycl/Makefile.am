manifests += $(srcdir)/backends/sycl/manifest.yaml
built_manifests += $(srcdir)/backends/sycl/manifest.yaml
sycl_generated = generated/sycl_functions.h generated/sycl_schema.json

preload_PROGRAMS += libThapiBackend_sycl.so
BUILT_SOURCES += generated/sycl_functions.h
nodist_schema_DATA += generated/sycl_schema.json
if WITH_LTTNG
preload_PROGRAMS += libThapiLttng_sycl.so
endif

nodist_libThapiBackend_sycl_so_SOURCES = generated/sycl_tables.c
libThapiBackend_sycl_so_SOURCES = \
	backends/sycl/subscriber.c \
	backends/sycl/task_names.c \
	backends/sycl/xpti.c
libThapiBackend_sycl_so_CFLAGS = $(backend_cflags)
libThapiBackend_sycl_so_LDFLAGS = $(backend_ldflags)
libThapiBackend_sycl_so_LDADD = libThapiPreload.so

generated/sycl_tables.c: backends/sycl/spec.yaml backends/sycl/manifest.yaml backends/sycl/calls.h $(generator_sources) Makefile
	$(AM_V_GEN)$(generate_backend) $(srcdir)/backends/sycl/spec.yaml $(parser_flags)
$(sycl_generated): generated/sycl_tables.c ;

nodist_libThapiLttng_sycl_so_SOURCES = generated/sycl_providers.c
libThapiLttng_sycl_so_SOURCES = $(add_on_sources)
libThapiLttng_sycl_so_CFLAGS = $(add_on_cflags)
libThapiLttng_sycl_so_LDFLAGS = $(library_ldflags)
libThapiLttng_sycl_so_LDADD = $(add_on_libs)

EXTRA_DIST += backends/sycl/spec.yaml
CLEANFILES += generated/sycl_tables.c $(sycl_generated)
