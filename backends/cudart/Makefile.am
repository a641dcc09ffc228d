manifests += $(srcdir)/backends/cudart/manifest.yaml
cudart_generated = generated/cudart_functions.h generated/cudart_schema.json generated/cudart_stubs.S \
	generated/cudart_exports.map

if WITH_CUDART
built_manifests += $(srcdir)/backends/cudart/manifest.yaml
preload_PROGRAMS += libThapiBackend_cudart.so libThapiExports_cudart.so
BUILT_SOURCES += generated/cudart_functions.h
nodist_schema_DATA += generated/cudart_schema.json
if WITH_LTTNG
preload_PROGRAMS += libThapiLttng_cudart.so
endif
endif

nodist_libThapiBackend_cudart_so_SOURCES = generated/cudart_wrappers.c generated/cudart_stubs.S
libThapiBackend_cudart_so_CFLAGS = $(backend_cflags)
libThapiBackend_cudart_so_LDFLAGS = $(backend_ldflags) -Wl,--version-script=generated/cudart_exports.map
libThapiBackend_cudart_so_LDADD = libThapiPreload.so

# For preloading by hand beside the core. A link to the backend would keep the default backends from being loaded.
libThapiExports_cudart_so_SOURCES = utils/intercept/default_backends.c
libThapiExports_cudart_so_CFLAGS = $(library_cflags)
libThapiExports_cudart_so_LDFLAGS = $(libThapiBackends_so_LDFLAGS) -Wl,--auxiliary=libThapiBackend_cudart.so
libThapiExports_cudart_so_LDADD =
libThapiExports_cudart_so_DEPENDENCIES = generated/default_backends.flags

generated/cudart_wrappers.c: backends/cudart/spec.yaml backends/cudart/manifest.yaml headers/cudart_api.h $(generator_sources) Makefile
	$(AM_V_GEN)$(generate_backend) $(srcdir)/backends/cudart/spec.yaml $(CUDA_CPPFLAGS) $(parser_flags)
$(cudart_generated): generated/cudart_wrappers.c ;

nodist_libThapiLttng_cudart_so_SOURCES = generated/cudart_providers.c
libThapiLttng_cudart_so_SOURCES = $(add_on_sources)
libThapiLttng_cudart_so_CFLAGS = $(add_on_cflags)
libThapiLttng_cudart_so_LDFLAGS = $(library_ldflags)
libThapiLttng_cudart_so_LDADD = $(add_on_libs)

EXTRA_DIST += backends/cudart/spec.yaml headers/cudart_api.h
CLEANFILES += generated/cudart_wrappers.c $(cudart_generated)
