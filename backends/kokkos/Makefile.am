manifests += $(srcdir)/backends/kokkos/manifest.yaml
built_manifests += $(srcdir)/backends/kokkos/manifest.yaml
preload_PROGRAMS += libThapiBackend_kokkos.so

libThapiBackend_kokkos_so_SOURCES = backends/kokkos/asker.c backends/kokkos/callbacks.c backends/kokkos/offer.c \
	backends/kokkos/statics.c
libThapiBackend_kokkos_so_CFLAGS = $(backend_cflags)
libThapiBackend_kokkos_so_LDFLAGS = $(preloaded_ldflags)
libThapiBackend_kokkos_so_LDADD = libThapiPreload.so
