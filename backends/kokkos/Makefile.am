manifests += $(srcdir)/backends/kokkos/manifest.yaml
built_manifests += $(srcdir)/backends/kokkos/manifest.yaml
preload_PROGRAMS += libThapiBackend_kokkos.so libThapiKokkos.so

libThapiBackend_kokkos_so_SOURCES = backends/kokkos/getenv.c
libThapiBackend_kokkos_so_CFLAGS = $(backend_cflags)
libThapiBackend_kokkos_so_LDFLAGS = $(backend_ldflags)
libThapiBackend_kokkos_so_LDADD = libThapiPreload.so

# The tool is an add-on. Preloaded, its functions would take the place of other tools', which have the same names.
libThapiKokkos_so_SOURCES = backends/kokkos/asker.c backends/kokkos/callbacks.c backends/kokkos/offer.c \
	backends/kokkos/statics.c
libThapiKokkos_so_CFLAGS = $(backend_cflags)
libThapiKokkos_so_LDFLAGS = $(preloaded_ldflags)
libThapiKokkos_so_LDADD = libThapiPreload.so
