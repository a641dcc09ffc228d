test_programs =
if WITH_OPENCL
test_programs += \
	integration_tests/opencl/answers \
	integration_tests/loading/callbacks \
	integration_tests/opencl/commands \
	integration_tests/opencl/device_work \
	integration_tests/processes/dying \
	integration_tests/explain/waste \
	integration_tests/traces/listing \
	integration_tests/opencl/on_test_driver \
	integration_tests/processes/processes \
	integration_tests/processes/signals \
	integration_tests/scoping/toggle \
	integration_tests/drivers/opencl.so
endif
check_PROGRAMS += $(test_programs)
# For every program that does not name its own libraries.
LDADD = -lOpenCL
driver_cflags = $(library_cflags) -Wno-unused-parameter

integration_tests_scoping_toggle_LDADD = -lOpenCL libThapi.so.0
integration_tests_scoping_toggle_LDFLAGS = -Wl,-rpath,$(abs_builddir)

integration_tests_explain_waste_LDADD = $(integration_tests_scoping_toggle_LDADD)
integration_tests_explain_waste_LDFLAGS = $(integration_tests_scoping_toggle_LDFLAGS)

integration_tests_drivers_opencl_so_SOURCES = \
	integration_tests/drivers/opencl.h \
	integration_tests/drivers/opencl_commands.c \
	integration_tests/drivers/opencl_extensions.c \
	integration_tests/drivers/opencl_platforms.c
integration_tests_drivers_opencl_so_CFLAGS = $(driver_cflags)
integration_tests_drivers_opencl_so_LDFLAGS = $(library_ldflags)
integration_tests_drivers_opencl_so_LDADD =

# For ./dev fuzz, whose build has clang's sanitizers.
EXTRA_PROGRAMS += integration_tests/fuzz/fuzzer
integration_tests_fuzz_fuzzer_SOURCES = $(iprof_SOURCES) integration_tests/fuzz/fuzzer.c integration_tests/fuzz/in_process.c \
	integration_tests/fuzz/mutator.c
integration_tests_fuzz_fuzzer_SHORTNAME = fuzzer
integration_tests_fuzz_fuzzer_CPPFLAGS = $(iprof_CPPFLAGS) -Dmain=iprof_main
integration_tests_fuzz_fuzzer_CFLAGS = $(AM_CFLAGS) -fsanitize=fuzzer
integration_tests_fuzz_fuzzer_LDFLAGS = -Wl,--wrap=exit,--wrap=atexit,--wrap=fopen,--wrap=fdopen,--wrap=opendir \
	-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=vasprintf,--wrap=schema_read
integration_tests_fuzz_fuzzer_LDADD = $(libiprof)

include integration_tests/cuda/Makefile.am
include integration_tests/ze/Makefile.am
include integration_tests/work/Makefile.am
include integration_tests/data/Makefile.am

# The tests use an installed tree, and not where it was configured to be.
.PHONY: test-setup
test-setup: all
	$(MAKE) $(AM_MAKEFLAGS) $(test_programs)
	rm -rf stage test-programs
	$(MAKE) $(AM_MAKEFLAGS) install DESTDIR='$(abs_builddir)/stage'
	printf "%s='%s'\n" PREFIX '$(abs_builddir)/stage$(prefix)' LIBDIR '$(abs_builddir)/stage$(libdir)' \
		PYTHON '$(PYTHON)' CC '$(CC)' API_FLAGS '$(api_flags) $(CPPFLAGS)' PARSER_FLAGS '$(PARSER_FLAGS)' \
		CUDA_DIRECTORY '$(CUDA_DIRECTORY)' >test-settings

check-local: test-setup
	THAPI_BUILD='$(abs_builddir)' $(srcdir)/integration_tests/run

clean-local:
	rm -rf stage test-programs test-settings test-cache

# By pattern, since the folders of a build hold programs and objects too.
EXTRA_DIST += $(shell cd $(srcdir) && find integration_tests -name '*.bats' -o -name '*.[ch]' -o -name '*.cpp' \
		-o -name '*.py' -o -name '*.js' -o -name '*.F90' -o -name '*.tp' -o -name '*.env' -o -name '*.yaml') \
	$(srcdir)/scripts/*.bash \
	scripts/check_layers.py \
	integration_tests/count \
	integration_tests/run \
	integration_tests/drivers/xe \
	integration_tests/frozen \
	integration_tests/fuzz/commands \
	$(wildcard $(srcdir)/integration_tests/fuzz/findings) \
	integration_tests/fuzz/job \
	integration_tests/helpers \
	integration_tests/installation/exports.txt
