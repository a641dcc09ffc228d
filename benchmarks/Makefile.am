benchmark_programs = benchmarks/calls benchmarks/calls_paused benchmarks/launches \
	benchmarks/annotations benchmarks/empty_subscriber.so benchmarks/stacks benchmarks/growth benchmarks/waits
benchmark_programs += benchmarks/under_python.so
benchmark_programs += benchmarks/reported
test_programs += benchmarks/reported
if WITH_OPENCL
test_programs += benchmarks/calls benchmarks/growth
endif
if WITH_CUDA
benchmark_programs += benchmarks/cuda_calls benchmarks/cuda_launches
test_programs += benchmarks/cuda_launches
endif
if WITH_LEVEL_ZERO
benchmark_programs += benchmarks/ze_calls benchmarks/ze_launches benchmarks/ze_backlog
test_programs += benchmarks/ze_launches
endif
if WITH_LTTNG
benchmark_programs += benchmarks/tracepoints
endif
if WITH_SQLITE
benchmark_programs += benchmarks/inserts
endif
EXTRA_PROGRAMS += $(benchmark_programs)
CLEANFILES += $(benchmark_programs)
EXTRA_DIST += $(srcdir)/benchmarks/*.py benchmarks/ranks.c

calls_sources = benchmarks/calls.c benchmarks/api.h
launches_sources = benchmarks/launches.c benchmarks/api.h benchmarks/allocations.h
benchmarks_calls_SOURCES = $(calls_sources) benchmarks/opencl.c
benchmarks_launches_SOURCES = $(launches_sources) benchmarks/opencl.c
benchmarks_cuda_calls_SOURCES = $(calls_sources) benchmarks/cuda.c
benchmarks_cuda_calls_LDADD = $(cuda_driver)
benchmarks_cuda_launches_SOURCES = $(launches_sources) benchmarks/cuda.c
benchmarks_cuda_launches_LDADD = $(cuda_driver)

benchmarks_ze_calls_SOURCES = $(calls_sources) benchmarks/ze.c
benchmarks_ze_calls_LDADD = -lze_loader
benchmarks_ze_launches_SOURCES = $(launches_sources) benchmarks/ze.c
benchmarks_ze_launches_LDADD = -lze_loader
benchmarks_ze_backlog_LDADD = -lze_loader

benchmarks_tracepoints_SOURCES = $(calls_sources) benchmarks/tracepoints.c benchmarks/tracepoints.h
benchmarks_tracepoints_CFLAGS = $(AM_CFLAGS) $(LTTNG_UST_CFLAGS) -Wno-shadow
benchmarks_tracepoints_LDADD = $(LTTNG_UST_LIBS)

benchmarks_inserts_CFLAGS = $(AM_CFLAGS) $(SQLITE_CFLAGS)
benchmarks_inserts_LDADD = $(SQLITE_LIBS)

benchmarks_reported_SOURCES = $(calls_sources) benchmarks/reported.c
benchmarks_reported_LDFLAGS = -rdynamic
benchmarks_reported_LDADD = -ldl

benchmarks_stacks_SOURCES = $(calls_sources) benchmarks/stacks.c
benchmarks_under_python_so_SOURCES = $(benchmarks_stacks_SOURCES)
benchmarks_under_python_so_CFLAGS = $(AM_CFLAGS) -fPIC -DDEPTH=1
benchmarks_under_python_so_LDFLAGS = $(library_ldflags)
benchmarks_annotations_SOURCES = $(calls_sources) benchmarks/annotations.c
benchmarks_annotations_LDADD =
benchmarks_empty_subscriber_so_SOURCES = benchmarks/empty_subscriber.c
benchmarks_empty_subscriber_so_CFLAGS = $(library_cflags)
benchmarks_empty_subscriber_so_LDFLAGS = $(library_ldflags)
benchmarks_empty_subscriber_so_LDADD =

# Loading libThapi.so switches recording off.
benchmarks_calls_paused_SOURCES = $(benchmarks_calls_SOURCES)
benchmarks_calls_paused_LDADD = -lOpenCL libThapi.so.0
benchmarks_calls_paused_LDFLAGS = -Wl,--no-as-needed,-rpath,$(abs_builddir)

# Only where Trilinos' Kokkos is installed.
kokkos_benchmark = $(if $(wildcard /usr/include/trilinos/Kokkos_Core.hpp),benchmarks/kokkos)
benchmarks/kokkos: benchmarks/calls.c benchmarks/kokkos.cpp
	$(AM_V_CCLD)$(CC) $(AM_CPPFLAGS) $(CFLAGS) -isystem /usr/include/trilinos $^ -o $@ -pthread -ltrilinos_kokkoscore -lstdc++
CLEANFILES += benchmarks/kokkos
EXTRA_DIST += benchmarks/kokkos.cpp

.PHONY: benchmark-programs
benchmark-programs: $(kokkos_benchmark)
benchmark-programs: $(benchmark_programs) $(filter %/ze/driver.so %/opencl.so %/explain/waste %/data/cl,$(test_programs))
