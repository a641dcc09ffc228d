manifests += $(srcdir)/backends/ze/manifest.yaml
api_flags += $(ZE_CPPFLAGS)
ze_headers = headers/level_zero_api.h headers/level_zero_intel.h headers/level_zero_later.h
ze_generated = generated/ze_functions.h generated/ze_schema.json generated/ze_stubs.S

if WITH_LEVEL_ZERO
built_manifests += $(srcdir)/backends/ze/manifest.yaml
preload_PROGRAMS += libThapiBackend_ze.so
BUILT_SOURCES += generated/ze_functions.h
nodist_schema_DATA += generated/ze_schema.json
if WITH_LTTNG
preload_PROGRAMS += libThapiLttng_ze.so
endif
endif

nodist_libThapiBackend_ze_so_SOURCES = generated/ze_wrappers.c generated/ze_stubs.S
libThapiBackend_ze_so_SOURCES = \
	backends/ze/application_events.c backends/ze/captures.c backends/ze/checkpoints.c backends/ze/commands.c \
	backends/ze/contexts.c backends/ze/devices.c backends/ze/events.c backends/ze/executions.c \
	backends/ze/kernels.c backends/ze/lists.c backends/ze/contents.c backends/ze/memory.c \
	backends/ze/mutations.c backends/ze/substitutes.c \
	backends/ze/timings.c backends/ze/transfers.c
libThapiBackend_ze_so_CFLAGS = $(backend_cflags)
libThapiBackend_ze_so_LDFLAGS = $(backend_ldflags)
libThapiBackend_ze_so_LDADD = libThapiPreload.so

generated/ze_wrappers.c: backends/ze/spec.yaml backends/ze/manifest.yaml $(ze_headers) $(generator_sources) Makefile
	$(AM_V_GEN)$(generate_backend) $(srcdir)/backends/ze/spec.yaml $(ZE_CPPFLAGS) $(parser_flags)
$(ze_generated): generated/ze_wrappers.c ;

nodist_libThapiLttng_ze_so_SOURCES = generated/ze_providers.c
libThapiLttng_ze_so_SOURCES = $(add_on_sources)
libThapiLttng_ze_so_CFLAGS = $(add_on_cflags)
libThapiLttng_ze_so_LDFLAGS = $(library_ldflags)
libThapiLttng_ze_so_LDADD = $(add_on_libs)

EXTRA_DIST += backends/ze/spec.yaml $(ze_headers)
CLEANFILES += generated/ze_wrappers.c $(ze_generated)
