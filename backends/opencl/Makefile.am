opencl_generated = generated/opencl_functions.h generated/opencl_schema.json

if WITH_OPENCL
backend_specs += $(srcdir)/backends/opencl/spec.yaml
BUILT_SOURCES += generated/opencl_functions.h
nodist_schema_DATA += generated/opencl_schema.json
nodist_libThapiLttng_so_SOURCES += generated/opencl_providers.c
nodist_libThapiPreload_so_SOURCES += generated/opencl_wrappers.c
libThapiPreload_so_SOURCES += \
	backends/opencl/command_buffers.c \
	backends/opencl/commands.c \
	backends/opencl/devices.c \
	backends/opencl/devices.h \
	backends/opencl/events.c \
	backends/opencl/extensions.c \
	backends/opencl/hooks.h \
	backends/opencl/kernels.c \
	backends/opencl/mappings.c \
	backends/opencl/queues.c \
	backends/opencl/queues.h \
	backends/opencl/transfers.c \
	backends/opencl/waits.c
endif

generated/opencl_wrappers.c: backends/opencl/spec.yaml headers/opencl_api.h $(generator_sources) Makefile
	$(AM_V_GEN)$(generate_backend) $(srcdir)/backends/opencl/spec.yaml $(OPENCL_CPPFLAGS) $(parser_flags)
$(opencl_generated): generated/opencl_wrappers.c ;

generated/opencl_providers.c: generated/opencl_wrappers.c
	$(AM_V_GEN)$(generate) lttng generated/opencl_schema.json

EXTRA_DIST += backends/opencl/spec.yaml headers/opencl_api.h
CLEANFILES += generated/opencl_wrappers.c $(opencl_generated)
