# One program for each file, linked with the sources that it tests. integration_tests/run runs them.
unit_tests =
if WITH_CMOCKA
test_programs += $(unit_tests)
endif
EXTRA_DIST += unit_tests/unit.h

unit_tests += unit_tests/busy
unit_tests_busy_SOURCES = unit_tests/busy.c utils/device/busy.c
unit_tests_busy_LDADD = $(CMOCKA_LIBS)

unit_tests += unit_tests/clock_fit
unit_tests_clock_fit_LDADD = $(libiprof) $(CMOCKA_LIBS)

unit_tests += unit_tests/clocks
unit_tests_clocks_SOURCES = unit_tests/clocks.c utils/device/counter.c
unit_tests_clocks_LDFLAGS = -Wl,--wrap=clock_gettime
unit_tests_clocks_LDADD = $(CMOCKA_LIBS)

unit_tests += unit_tests/explain
unit_tests_explain_LDADD = $(libiprof) $(CMOCKA_LIBS)

unit_tests += unit_tests/distribution
unit_tests_distribution_SOURCES = unit_tests/distribution.c utils/base/lock.c utils/record/row.c
unit_tests_distribution_LDADD = $(libiprof) $(CMOCKA_LIBS)

unit_tests += unit_tests/handle_map
unit_tests_handle_map_SOURCES = unit_tests/handle_map.c utils/base/handle_map.c
unit_tests_handle_map_LDADD = $(CMOCKA_LIBS)

unit_tests += unit_tests/merging
unit_tests_merging_LDADD = $(libiprof) $(CMOCKA_LIBS)

unit_tests += unit_tests/meter
unit_tests_meter_SOURCES = unit_tests/meter.c xprof/record/samplers/sensors/meter.c
unit_tests_meter_LDADD = $(CMOCKA_LIBS)

unit_tests += unit_tests/notes
unit_tests_notes_LDADD = $(libiprof) $(CMOCKA_LIBS)

unit_tests += unit_tests/pairing
unit_tests_pairing_LDADD = $(libiprof) $(CMOCKA_LIBS)

unit_tests += unit_tests/places
unit_tests_places_LDADD = $(libiprof) $(CMOCKA_LIBS)

unit_tests += unit_tests/python_reading
unit_tests_python_reading_SOURCES = unit_tests/python_reading.c utils/base/checked_copy.c utils/base/thread_stack.c \
	utils/stacks/python/copies.c utils/stacks/python/decoding.c
unit_tests_python_reading_LDADD = $(CMOCKA_LIBS)

unit_tests += unit_tests/rank_sets
unit_tests_rank_sets_LDADD = $(libiprof) $(CMOCKA_LIBS)

unit_tests += unit_tests/roles
unit_tests_roles_SOURCES = unit_tests/roles.c xprof/store/run/roles.c
unit_tests_roles_LDADD = $(CMOCKA_LIBS)

unit_tests += unit_tests/runs
unit_tests_runs_CPPFLAGS = $(AM_CPPFLAGS) -DSOURCE_DIRECTORY='"$(abs_srcdir)"'
unit_tests_runs_LDADD = $(libiprof) $(CMOCKA_LIBS)

unit_tests += unit_tests/statistics
unit_tests_statistics_LDADD = $(libiprof) $(CMOCKA_LIBS)

unit_tests += unit_tests/slices
unit_tests_slices_LDADD = $(libiprof) $(CMOCKA_LIBS)

unit_tests += unit_tests/spans
unit_tests_spans_CPPFLAGS = $(AM_CPPFLAGS) -DSOURCE_DIRECTORY='"$(abs_srcdir)"'
unit_tests_spans_LDADD = $(libiprof) $(CMOCKA_LIBS)
