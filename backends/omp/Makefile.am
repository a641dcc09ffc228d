manifests += $(srcdir)/backends/omp/manifest.yaml
built_manifests += $(srcdir)/backends/omp/manifest.yaml
ompt_generated = generated/ompt_functions.h generated/ompt_schema.json

preload_PROGRAMS += libThapiBackend_ompt.so
BUILT_SOURCES += generated/ompt_functions.h
nodist_schema_DATA += generated/ompt_schema.json
if WITH_LTTNG
preload_PROGRAMS += libThapiLttng_ompt.so
endif

nodist_libThapiBackend_ompt_so_SOURCES = generated/ompt_tables.c
libThapiBackend_ompt_so_SOURCES = \
	backends/omp/callbacks.c \
	backends/omp/device_work.c \
	backends/omp/other_tool.c \
	backends/omp/tool_search.c
libThapiBackend_ompt_so_CFLAGS = $(backend_cflags)
libThapiBackend_ompt_so_LDFLAGS = $(backend_ldflags)
libThapiBackend_ompt_so_LDADD = libThapiPreload.so

generated/ompt_tables.c: backends/omp/spec.yaml backends/omp/manifest.yaml backends/omp/calls.h $(generator_sources) Makefile
	$(AM_V_GEN)$(generate_backend) $(srcdir)/backends/omp/spec.yaml $(parser_flags)
$(ompt_generated): generated/ompt_tables.c ;

nodist_libThapiLttng_ompt_so_SOURCES = generated/ompt_providers.c
libThapiLttng_ompt_so_SOURCES = $(add_on_sources)
libThapiLttng_ompt_so_CFLAGS = $(add_on_cflags)
libThapiLttng_ompt_so_LDFLAGS = $(library_ldflags)
libThapiLttng_ompt_so_LDADD = $(add_on_libs)

EXTRA_DIST += backends/omp/spec.yaml
CLEANFILES += generated/ompt_tables.c $(ompt_generated)
