# Each backend adds to these. `manifests` also has those that this build leaves out.
manifests =
built_manifests =
api_flags =
# Job scripts for THAPI also name these in -b, so iprof ignores them with a message.
other_backends = hip

# The sources of --sample that call a vendor's library. They are part of iprof, and need no headers.
vendor_sources = backends/cuda/nvml.c backends/ze/sysman.c

AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir) $(api_flags) $(CMOCKA_CFLAGS)
AM_CFLAGS = -std=gnu11 -Wall -Wextra -Wshadow -Wstrict-prototypes
if STRICT
AM_CFLAGS += -Werror
endif

bin_PROGRAMS =
check_PROGRAMS =
EXTRA_PROGRAMS =
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = autogen.sh dev LICENSE README.md pyproject.toml .clang-format .clang-tidy \
	backends/itt/.clang-tidy integration_tests/drivers/.clang-tidy integration_tests/layers/.clang-tidy docs examples/saxpy.c examples/frames.c examples/backend/abacus.h \
	examples/backend/program.c examples/backend/runtime.c examples/backend/spec.yaml \
	examples/backend/hooks.h examples/backend/manifest.yaml
EXTRA_DIST += $(shell cd $(srcdir) && find backends utils xprof -name '*.h' -o -name manifest.yaml)

# The way from one installed directory to another, so that the tree can be moved.
relative_path = realpath --canonicalize-missing --no-symlinks --relative-to

include generators/Makefile.am
include utils/Makefile.am
include backends/opencl/Makefile.am
include backends/ze/Makefile.am
include backends/cuda/Makefile.am
include backends/cudart/Makefile.am
include backends/omp/Makefile.am
include backends/sycl/Makefile.am
include backends/mpi/Makefile.am
include backends/nvtx/Makefile.am
include backends/itt/Makefile.am
include backends/kokkos/Makefile.am
include bindings/Makefile.am
include examples/backend/Makefile.am
include examples/subscribers/Makefile.am
include xprof/Makefile.am
include packaging/Makefile.am
include checks/Makefile.am
include integration_tests/Makefile.am
include unit_tests/Makefile.am
include benchmarks/Makefile.am

# For the linters.
.PHONY: generated-headers print-api-flags
generated-headers: config.h $(BUILT_SOURCES)
print-api-flags:
	@echo $(api_flags)
