benchmark_programs = benchmarks/calls benchmarks/calls_paused benchmarks/launches
EXTRA_PROGRAMS += $(benchmark_programs)
CLEANFILES += $(benchmark_programs)
EXTRA_DIST += benchmarks/bench.py benchmarks/measuring.py benchmarks/traces.py

# Loading libThapi.so switches recording off.
benchmarks_calls_paused_SOURCES = benchmarks/calls.c
benchmarks_calls_paused_LDADD = -lOpenCL libThapi.so.0
benchmarks_calls_paused_LDFLAGS = -Wl,--no-as-needed,-rpath,$(abs_builddir)

.PHONY: benchmark-programs
benchmark-programs: $(benchmark_programs)
