manifests += $(srcdir)/backends/mpi/manifest.yaml
api_flags += $(MPI_CPPFLAGS)
mpi_generated = generated/mpi_functions.h generated/mpi_schema.json generated/mpi_stubs.S
mpi_headers = headers/mpi_api.h headers/mpi_counted.h headers/mpi_errors.h

if WITH_MPI
built_manifests += $(srcdir)/backends/mpi/manifest.yaml
preload_PROGRAMS += libThapiBackend_mpi.so
BUILT_SOURCES += generated/mpi_functions.h
nodist_schema_DATA += generated/mpi_schema.json
if WITH_LTTNG
preload_PROGRAMS += libThapiLttng_mpi.so
endif
endif

nodist_libThapiBackend_mpi_so_SOURCES = generated/mpi_wrappers.c generated/mpi_stubs.S
libThapiBackend_mpi_so_SOURCES = \
	backends/mpi/collectives.c \
	backends/mpi/communicators.c \
	backends/mpi/fortran.c \
	backends/mpi/launch.c \
	backends/mpi/library.c \
	backends/mpi/messages.c \
	backends/mpi/numbering.c \
	backends/mpi/operations.c \
	backends/mpi/requests.c \
	backends/mpi/transfers.c \
	backends/mpi/waits.c
libThapiBackend_mpi_so_CFLAGS = $(backend_cflags)
libThapiBackend_mpi_so_LDFLAGS = $(backend_ldflags)
libThapiBackend_mpi_so_LDADD = libThapiPreload.so

generated/mpi_wrappers.c: backends/mpi/spec.yaml backends/mpi/manifest.yaml $(mpi_headers) $(generator_sources) Makefile
	$(AM_V_GEN)$(generate_backend) $(srcdir)/backends/mpi/spec.yaml -I$(srcdir) $(MPI_CPPFLAGS) $(parser_flags)
$(mpi_generated): generated/mpi_wrappers.c ;

nodist_libThapiLttng_mpi_so_SOURCES = generated/mpi_providers.c
libThapiLttng_mpi_so_SOURCES = $(add_on_sources)
libThapiLttng_mpi_so_CFLAGS = $(add_on_cflags)
libThapiLttng_mpi_so_LDFLAGS = $(library_ldflags)
libThapiLttng_mpi_so_LDADD = $(add_on_libs)

EXTRA_DIST += backends/mpi/spec.yaml $(mpi_headers)
CLEANFILES += generated/mpi_wrappers.c $(mpi_generated)
