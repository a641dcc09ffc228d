abacus_generated = generated/abacus_functions.h generated/abacus_schema.json generated/abacus_stubs.S

if WITH_EXAMPLE_BACKEND
manifests += $(srcdir)/examples/backend/manifest.yaml
built_manifests += $(srcdir)/examples/backend/manifest.yaml
preload_PROGRAMS += libThapiBackend_abacus.so
BUILT_SOURCES += generated/abacus_functions.h
nodist_schema_DATA += generated/abacus_schema.json
if WITH_LTTNG
preload_PROGRAMS += libThapiLttng_abacus.so
endif
endif

nodist_libThapiBackend_abacus_so_SOURCES = generated/abacus_wrappers.c generated/abacus_stubs.S
libThapiBackend_abacus_so_SOURCES = \
	examples/backend/hooks.c
libThapiBackend_abacus_so_CFLAGS = $(backend_cflags)
libThapiBackend_abacus_so_LDFLAGS = $(backend_ldflags)
libThapiBackend_abacus_so_LDADD = libThapiPreload.so

generated/abacus_wrappers.c: examples/backend/spec.yaml examples/backend/manifest.yaml examples/backend/abacus.h $(generator_sources) Makefile
	$(AM_V_GEN)$(generate_backend) $(srcdir)/examples/backend/spec.yaml $(parser_flags)
$(abacus_generated): generated/abacus_wrappers.c ;

nodist_libThapiLttng_abacus_so_SOURCES = generated/abacus_providers.c
libThapiLttng_abacus_so_SOURCES = $(add_on_sources)
libThapiLttng_abacus_so_CFLAGS = $(add_on_cflags)
libThapiLttng_abacus_so_LDFLAGS = $(library_ldflags)
libThapiLttng_abacus_so_LDADD = $(add_on_libs)

CLEANFILES += generated/abacus_wrappers.c $(abacus_generated)
