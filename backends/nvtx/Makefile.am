manifests += $(srcdir)/backends/nvtx/manifest.yaml
built_manifests += $(srcdir)/backends/nvtx/manifest.yaml
preload_PROGRAMS += libThapiBackend_nvtx.so

libThapiBackend_nvtx_so_SOURCES = \
	backends/nvtx/injection.c backends/nvtx/payload_messages.c backends/nvtx/payloads.c backends/nvtx/resources.c \
	backends/nvtx/schemas.c backends/nvtx/texts.c
libThapiBackend_nvtx_so_CFLAGS = $(backend_cflags)
libThapiBackend_nvtx_so_LDFLAGS = $(backend_ldflags)
libThapiBackend_nvtx_so_LDADD = libThapiPreload.so
