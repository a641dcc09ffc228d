abacus_generated = generated/abacus_functions.h generated/abacus_schema.json generated/abacus_stubs.S

if WITH_EXAMPLE_BACKEND
backend_specs += $(srcdir)/examples/backend/spec.yaml
BUILT_SOURCES += generated/abacus_functions.h
nodist_schema_DATA += generated/abacus_schema.json
if WITH_LTTNG
preload_PROGRAMS += libThapiLttng_abacus.so
endif
nodist_libThapiPreload_so_SOURCES += generated/abacus_wrappers.c generated/abacus_stubs.S
libThapiPreload_so_SOURCES += \
	examples/backend/hooks.c \
	examples/backend/hooks.h
endif

generated/abacus_wrappers.c: examples/backend/spec.yaml examples/backend/abacus.h $(generator_sources) Makefile
	$(AM_V_GEN)$(generate_backend) $(srcdir)/examples/backend/spec.yaml $(parser_flags)
$(abacus_generated): generated/abacus_wrappers.c ;

nodist_libThapiLttng_abacus_so_SOURCES = generated/abacus_providers.c
libThapiLttng_abacus_so_SOURCES = $(add_on_sources)
libThapiLttng_abacus_so_CFLAGS = $(add_on_cflags)
libThapiLttng_abacus_so_LDFLAGS = $(library_ldflags)
libThapiLttng_abacus_so_LDADD = $(add_on_libs)

CLEANFILES += generated/abacus_wrappers.c $(abacus_generated)
