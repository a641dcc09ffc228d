# The libraries are linked as programs: libtool would add nothing but .la files.
library_cflags = $(AM_CFLAGS) -fPIC -fvisibility=hidden
library_ldflags = -shared -Wl,-z,defs,--as-needed
preloaded_ldflags = $(library_ldflags) -Wl,-Bsymbolic,-z,now,-z,nodelete,--enable-new-dtags,-rpath,'$$ORIGIN'

preloaddir = $(pkglibdir)
preload_PROGRAMS = libThapiPreload.so
libThapiPreload_so_LDADD =
libThapiPreload_so_CFLAGS = $(library_cflags) -fno-semantic-interposition
libThapiPreload_so_LDFLAGS = $(preloaded_ldflags) -Wl,-soname,libThapiPreload.so,--auxiliary=libThapiBackends.so \
	-Wl,--version-script=$(srcdir)/utils/core.map
EXTRA_DIST += utils/core.map
nodist_libThapiPreload_so_SOURCES = generated/backend_list.c
libThapiPreload_so_SOURCES = \
	utils/annotate/annotation.c utils/annotate/annotation_events.c utils/annotate/capture.c \
	utils/annotate/labelled_memory.c \
	utils/annotate/labels.c utils/annotate/paths.c utils/annotate/print.c utils/annotate/publish.c \
	utils/annotate/ranges.c utils/annotate/reports.c utils/annotate/spans.c utils/annotate/subscriber_interface.c \
	utils/base/add_on.c utils/base/checked_copy.c utils/base/forks.c utils/base/handle_map.c utils/base/lock.c \
	utils/base/objects.c utils/base/symbols.c utils/base/thread_stack.c utils/base/value_text.c \
	utils/device/allocations.c utils/device/busy.c utils/device/command.c utils/device/command_notices.c \
	utils/device/command_rows.c utils/device/counter.c utils/device/devices.c utils/device/drain.c \
	utils/device/filter.c utils/device/kernel_names.c utils/device/pending.c utils/device/pending_list.c \
	utils/device/builds.c utils/device/host_data.c utils/device/transfer_hashes.c \
	utils/device/device_memory.c utils/device/memory_rows.c utils/device/submission.c \
	utils/format/scope.c \
	utils/intercept/backend.c utils/intercept/bound.c utils/intercept/dl_entries.S utils/intercept/dlclose.c \
	utils/intercept/dlsym.c utils/intercept/fork_handlers.c utils/intercept/leaving.c utils/intercept/linked.c \
	utils/intercept/loads.c utils/intercept/long_jumps.c utils/intercept/name_clashes.c \
	utils/intercept/rebinding.c utils/intercept/runtime.c utils/intercept/symbol_versions.c \
	utils/intercept/reported.c utils/intercept/unknown.c utils/intercept/unknown_entries.S \
	utils/intercept/getenv.c utils/intercept/wrapper.c \
	utils/lifecycle.c \
	utils/record/access.c utils/record/caveats.c utils/record/correlation.c utils/record/counter_file.c \
	utils/record/counter_mapping.c utils/record/failures.c utils/record/guard.c utils/record/loss.c \
	utils/record/names.c utils/record/process.c utils/record/queue_names.c utils/record/row.c utils/record/run_mark.c \
	utils/record/session.c utils/record/switch_time.c utils/record/thread.c utils/record/thread_names.c \
	utils/sinks/events/call_events.c utils/sinks/events/file_reuse.c utils/sinks/events/packet_files.c \
	utils/sinks/events/stream.c utils/sinks/events/tracer_events.c \
	utils/sinks/lttng/transport.c \
	utils/sinks/subscribers/calls.c utils/sinks/subscribers/channel.c utils/sinks/subscribers/plugins.c \
	utils/sinks/subscribers/points.c \
	utils/stacks/code_files.c utils/stacks/gate.c utils/stacks/mixed_stack.c utils/stacks/stacks.c \
	utils/stacks/python/copies.c utils/stacks/python/decoding.c utils/stacks/python/frames.c \
	utils/stacks/python/interpreters.c utils/stacks/python/layouts.c utils/stacks/python/walk.c \
	utils/toggle/toggle.c

# Each backend's library is built with these. utils/intercept/default_backends.c explains the soname.
backend_cflags = $(library_cflags) -fno-plt
backend_ldflags = $(preloaded_ldflags) -Wl,-soname,libThapiBackends.so
preload_PROGRAMS += libThapiBackends.so
libThapiBackends_so_SOURCES = utils/intercept/default_backends.c
libThapiBackends_so_CFLAGS = $(library_cflags)
libThapiBackends_so_LDFLAGS = $(backend_ldflags) -Wl,@generated/default_backends.flags
libThapiBackends_so_LDADD =
libThapiBackends_so_DEPENDENCIES = generated/default_backends.flags

# An add-on for --call-stacks.
if WITH_STACKS
preload_PROGRAMS += libThapiUnwind.so
endif
libThapiUnwind_so_SOURCES = utils/stacks/unwinder.c
libThapiUnwind_so_CFLAGS = $(library_cflags) $(LIBUNWIND_CFLAGS)
libThapiUnwind_so_LDFLAGS = $(library_ldflags)
libThapiUnwind_so_LDADD = $(LIBUNWIND_LIBS)

# An add-on for --hash-transfers.
if WITH_XXHASH
preload_PROGRAMS += libThapiHash.so
endif
libThapiHash_so_SOURCES = utils/device/hasher.c
libThapiHash_so_CFLAGS = $(library_cflags) $(XXHASH_CFLAGS)
libThapiHash_so_LDFLAGS = $(library_ldflags)
libThapiHash_so_LDADD =

# An add-on for --kernels. It is linked with the demangler's archive, which stays hidden in it.
preload_PROGRAMS += libThapiDemangle.so
libThapiDemangle_so_SOURCES = utils/format/demangle.c
libThapiDemangle_so_CFLAGS = $(library_cflags)
libThapiDemangle_so_LDFLAGS = $(library_ldflags) -Wl,--exclude-libs,ALL
libThapiDemangle_so_LDADD = $(DEMANGLE_LIBS)

dist_schema_DATA = utils/format/tracer_schema.json
generated/own_events.h: utils/format/tracer_schema.json $(generator_sources)
	$(AM_V_GEN)$(generate) events $<
BUILT_SOURCES += generated/own_events.h
generated/own_event_writers.h: generated/own_events.h ;
CLEANFILES += generated/own_events.h generated/own_event_writers.h

# An add-on for the tracer's own events; each backend adds one for its events.
add_on_cflags = $(library_cflags) $(LTTNG_UST_CFLAGS)
add_on_libs = $(LTTNG_UST_LIBS) -llttng-ust-tracepoint
add_on_sources = utils/sinks/lttng/provider.c utils/sinks/lttng/serialise.c
nodist_libThapiLttng_tracer_so_SOURCES = generated/tracer_providers.c
libThapiLttng_tracer_so_SOURCES = $(add_on_sources) utils/sinks/lttng/add_on.c
libThapiLttng_tracer_so_CFLAGS = $(add_on_cflags)
libThapiLttng_tracer_so_LDFLAGS = $(library_ldflags)
libThapiLttng_tracer_so_LDADD = $(add_on_libs)
if WITH_LTTNG
preload_PROGRAMS += libThapiLttng_tracer.so
endif

# Each schema's events, for LTTng and in CTF's language.
tsdldir = $(schemadir)
nodist_tsdl_DATA = generated/tracer_events.tsdl $(nodist_schema_DATA:_schema.json=_events.tsdl)
generated/%_providers.c generated/%_events.tsdl: utils/format/%_schema.json $(generator_sources)
	$(AM_V_GEN)$(generate) traces $<
generated/%_providers.c generated/%_events.tsdl: generated/%_schema.json
	$(AM_V_GEN)$(generate) traces $<
CLEANFILES += generated/*_providers.c generated/*_events.tsdl

toggledir = $(libdir)
toggle_PROGRAMS = libThapi.so.0
libThapi_so_0_SOURCES = utils/toggle/libThapi.c
libThapi_so_0_LDADD =
libThapi_so_0_CFLAGS = $(library_cflags)
libThapi_so_0_LDFLAGS = $(library_ldflags) -Wl,-soname,libThapi.so.0
include_HEADERS = headers/thapi.h headers/thapi_probe.h headers/thapi_subscriber.h
pkginclude_HEADERS = headers/thapi/print.h headers/thapi/print.hpp headers/thapi/tracer.h

install-data-hook:
	cd '$(DESTDIR)$(toggledir)' && rm -f libThapi.so && $(LN_S) libThapi.so.0 libThapi.so
uninstall-hook:
	rm -f '$(DESTDIR)$(toggledir)/libThapi.so'
