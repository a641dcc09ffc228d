manifests += $(srcdir)/backends/itt/manifest.yaml
built_manifests += $(srcdir)/backends/itt/manifest.yaml
preload_PROGRAMS += libThapiBackend_itt.so

libThapiBackend_itt_so_SOURCES = backends/itt/collector.c
libThapiBackend_itt_so_CFLAGS = $(backend_cflags)
libThapiBackend_itt_so_LDFLAGS = $(backend_ldflags)
libThapiBackend_itt_so_LDADD = libThapiPreload.so
