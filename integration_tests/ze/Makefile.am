if WITH_LEVEL_ZERO
test_programs += \
	integration_tests/drivers/ze/driver.so \
	integration_tests/ze/across_lists \
	integration_tests/ze/commands \
	integration_tests/ze/immediate \
	integration_tests/ze/regular
endif

integration_tests_drivers_ze_driver_so_SOURCES = \
	integration_tests/drivers/ze/appends.c \
	integration_tests/drivers/ze/appends.h \
	integration_tests/drivers/ze/devices.c \
	integration_tests/drivers/ze/driver.h \
	integration_tests/drivers/ze/engines.c \
	integration_tests/drivers/ze/events.c \
	integration_tests/drivers/ze/kernels.c \
	integration_tests/drivers/ze/lists.c \
	integration_tests/drivers/ze/memory.c \
	integration_tests/drivers/ze/script.h \
	integration_tests/drivers/ze/tools.c
integration_tests_drivers_ze_driver_so_CFLAGS = $(driver_cflags)
integration_tests_drivers_ze_driver_so_LDFLAGS = $(library_ldflags)
integration_tests_drivers_ze_driver_so_LDADD =

integration_tests_ze_across_lists_LDADD = -lze_loader
integration_tests_ze_commands_LDADD = -lze_loader
integration_tests_ze_immediate_LDADD = -lze_loader
integration_tests_ze_regular_LDADD = -lze_loader libThapi.so.0
integration_tests_ze_regular_LDFLAGS = -Wl,-rpath,$(abs_builddir)
