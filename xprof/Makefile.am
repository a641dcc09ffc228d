bin_PROGRAMS += iprof
iprof_CPPFLAGS = $(AM_CPPFLAGS) $(JANSSON_CFLAGS) \
	-DLIBRARIES_FROM_BINDIR="\"$$($(relative_path) '$(bindir)' '$(preloaddir)')\"" \
	-DSCHEMAS_FROM_BINDIR="\"$$($(relative_path) '$(bindir)' '$(schemadir)')\""
iprof_LDADD = $(libiprof)
iprof_SOURCES = \
	xprof/cli/base_run.c xprof/cli/limit_option.c xprof/cli/next_option.c \
	xprof/cli/backend_options.c xprof/cli/main.c xprof/cli/option_rules.c xprof/cli/option_table.c \
	xprof/cli/options.c xprof/cli/pipeline.c xprof/cli/quantities.c xprof/cli/report_list.c xprof/cli/scoping.c

bin_PROGRAMS += babeltrace_thapi
babeltrace_thapi_CPPFLAGS = $(iprof_CPPFLAGS)
babeltrace_thapi_LDADD = $(libiprof)
babeltrace_thapi_SOURCES = xprof/cli/babeltrace_thapi.c xprof/cli/next_option.c

# All that is below cli, which the fuzzer and the unit tests link too.
noinst_LIBRARIES = libiprof.a
ARFLAGS = cr
libiprof = libiprof.a $(JANSSON_LIBS) $(DEMANGLE_LIBS) -lm
libiprof_a_CPPFLAGS = $(iprof_CPPFLAGS)
libiprof_a_SOURCES = \
	examples/report/longest_calls.c \
	utils/base/handle_map.c utils/format/demangle.c utils/format/scope.c \
	xprof/base/buffer.c xprof/base/display.c xprof/base/escape.c xprof/base/files.c xprof/base/index.c \
	xprof/base/interrupts.c xprof/base/json_files.c xprof/base/memory.c xprof/base/message.c xprof/base/modules.c \
	xprof/base/paths.c xprof/base/process_status.c xprof/base/progress.c xprof/base/rank_set.c \
	xprof/base/drafts.c xprof/base/waiting.c \
	xprof/base/exchange.c \
	xprof/model/explain/activities.c xprof/model/explain/explainer.c xprof/model/explain/explanation.c \
	xprof/model/explain/findings.c xprof/model/explain/idle.c xprof/model/explain/periods.c \
	xprof/model/explain/pieces.c xprof/model/explain/results.c xprof/model/explain/sites.c \
	xprof/model/explain/steps.c xprof/model/explain/walk.c xprof/model/explain/window.c \
	xprof/model/explain/rules/compile.c xprof/model/explain/rules/host_gap.c \
	xprof/model/explain/rules/small_transfers.c xprof/model/explain/rules/tiny_kernels.c \
	xprof/model/explain/rules/wait_each_launch.c xprof/model/explain/rules/warm_up.c \
	xprof/model/compare/diff.c xprof/model/compare/differences.c xprof/model/compare/limits.c \
	xprof/model/compare/metrics.c xprof/model/compare/noise.c xprof/model/compare/saved_tally.c \
	xprof/model/compare/snapshot.c \
	xprof/model/explain/rank_exchange.c \
	xprof/model/explain/job/align_clocks.c xprof/model/explain/job/chains.c xprof/model/explain/job/clock_fit.c \
	xprof/model/explain/job/clock_descent.c \
	xprof/model/explain/job/doing.c xprof/model/explain/job/extract.c \
	xprof/model/explain/job/extract_ends.c xprof/model/explain/job/extract_exchange.c \
	xprof/model/explain/job/find_causes.c xprof/model/explain/job/find_waits.c \
	xprof/model/explain/job/group_holdups.c \
	xprof/model/explain/job/job_analysis.c xprof/model/explain/job/make_findings.c \
	xprof/model/explain/job/matching.c xprof/model/explain/job/measure_balance.c \
	xprof/model/explain/job/series.c xprof/model/explain/job/sum_up_path.c \
	xprof/model/job/job_data.c xprof/model/job/whole.c \
	xprof/model/measures/measures.c xprof/model/measures/ranges.c \
	xprof/model/messages/pairing.c \
	xprof/model/notes/gather.c xprof/model/notes/loss_notes.c xprof/model/notes/notes.c \
	xprof/model/notes/process_notes.c xprof/model/notes/scope_notes.c xprof/model/notes/wordings.def \
	xprof/model/spans/annotations.c xprof/model/spans/arguments.c xprof/model/spans/commands.c \
	xprof/model/explain/contents.c xprof/model/explain/rules/allocate_in_loop.c \
	xprof/model/explain/rules/pageable_transfer.c xprof/model/explain/rules/rebuild.c \
	xprof/model/explain/rules/repeated_upload.c xprof/model/explain/rules/round_trip.c \
	xprof/model/measures/memory.c xprof/model/spans/window.c \
	xprof/model/spans/memory.c xprof/model/tables/memory.c xprof/reports/timeline/memory.c \
	xprof/model/tables/labelled_memory.c \
	xprof/model/spans/messages.c xprof/model/spans/samples.c xprof/model/spans/spans.c \
	xprof/model/summary/merge.c xprof/model/summary/merge_rank.c xprof/model/summary/summary.c \
	xprof/model/tables/callers.c xprof/model/tables/devices.c xprof/model/tables/hottest.c \
	xprof/model/tables/kinds.c xprof/model/tables/rank_times.c xprof/model/tables/table.c xprof/model/tables/tally.c \
	xprof/model/tables/host_time.c xprof/model/tables/places.c xprof/model/tables/selection.c xprof/model/tables/statistics.c \
	xprof/record/launch/command.c xprof/record/launch/environment.c xprof/record/launch/metadata.c \
	xprof/record/launch/record.c xprof/record/launch/relay.c xprof/record/launch/remote_control.c \
	xprof/record/launch/run_directory.c xprof/record/launch/signal_helper.c xprof/record/launch/spare_files.c \
	xprof/record/launch/subscribers.c xprof/record/launch/supervise.c xprof/record/launch/tracing.c \
	xprof/record/launch/window.c \
	xprof/record/ranks/launcher.c xprof/record/ranks/node.c xprof/record/ranks/rank.c \
	xprof/record/ranks/rendezvous.c xprof/record/ranks/shared_replay.c \
	xprof/record/samplers/samplers.c \
	xprof/record/samplers/sensors/meter.c xprof/record/samplers/sensors/reader.c \
	xprof/record/samplers/sensors/recorded_time.c xprof/record/samplers/sensors/sampler.c \
	xprof/record/samplers/sensors/sources/amdgpu.c xprof/record/samplers/sensors/sources/cray.c \
	xprof/record/samplers/sensors/sources/cxi.c xprof/record/samplers/sensors/sources/host.c \
	xprof/record/samplers/sensors/sources/infiniband.c xprof/record/samplers/sensors/sources/network.c \
	xprof/record/samplers/sensors/sources/rapl.c xprof/record/samplers/sensors/sources/sysfs.c $(vendor_sources) \
	xprof/store/run/sensors.c xprof/model/notes/sensor_notes.c xprof/model/spans/readings.c \
	xprof/model/tables/sensors.c xprof/render/sensors.c xprof/reports/timeline/readings.c \
	xprof/record/scratch/copies.c xprof/record/scratch/ended.c xprof/record/scratch/mover.c \
	xprof/record/scratch/run_copy.c xprof/record/scratch/scratch.c \
	xprof/record/survivors.c \
	xprof/render/csv.c xprof/render/json.c xprof/render/output.c xprof/render/print.c xprof/render/text.c \
	xprof/render/explanation.c xprof/render/markup.c \
	xprof/reports/explain/report.c xprof/reports/explain/text.c \
	xprof/reports/flame/flame.c xprof/reports/flame/folded.c xprof/reports/flame/json.c xprof/reports/flame/svg.c \
	xprof/reports/flame/tree.c xprof/reports/texts.S \
	xprof/render/html.c xprof/reports/html/colours.c xprof/reports/html/explanation.c xprof/reports/html/overview.c \
	xprof/reports/html/ranks.c xprof/reports/html/report.c xprof/reports/html/curve.c xprof/reports/html/slices.c \
	xprof/reports/html/summary.c xprof/reports/html/tables.c \
	xprof/render/job_explanation.c xprof/reports/explain/job.c \
	xprof/reports/listing/listing.c \
	xprof/reports/tally/json.c xprof/reports/tally/overview.c xprof/reports/tally/report.c xprof/reports/tally/text.c \
	xprof/reports/diff/json.c xprof/reports/diff/report.c xprof/reports/export/report.c \
	xprof/reports/timeline/annotations.c xprof/reports/timeline/calls.c xprof/reports/timeline/commands.c \
	xprof/reports/timeline/lanes.c xprof/reports/timeline/messages.c \
	xprof/reports/timeline/perfetto.c xprof/reports/timeline/samples.c xprof/reports/timeline/timeline.c \
	xprof/reports/timeline/critical_path.c xprof/reports/timeline/tracks.c \
	xprof/store/job/job.c xprof/store/job/summary_file.c \
	xprof/store/run/backends.c xprof/store/run/counter_file.c xprof/store/run/counter_header.c \
	xprof/store/run/description.c xprof/store/run/distribution.c xprof/store/run/errors.c xprof/store/run/liveness.c \
	xprof/store/run/queue_names.c xprof/store/run/roles.c xprof/store/run/run.c xprof/store/run/stacks.c \
	xprof/store/run/times.c xprof/store/run/type_names.c \
	xprof/store/stacks/stored.c \
	xprof/store/trace/cursor.c xprof/store/trace/event.c xprof/store/trace/packet_files.c \
	xprof/store/trace/packets.c xprof/store/trace/schema.c xprof/store/trace/trace.c

browser_texts = xprof/render/markup.js xprof/reports/flame/flame.css xprof/reports/flame/flame.js xprof/reports/flame/window.js \
	xprof/reports/html/overview.js xprof/reports/html/page.css xprof/reports/html/page.js xprof/reports/html/parts.js \
	xprof/reports/html/ranks.js xprof/reports/html/tables.js
EXTRA_DIST += $(browser_texts)
xprof/reports/libiprof_a-texts.$(OBJEXT): $(browser_texts)

# The modules call back into iprof, also functions that it does not use itself.
iprof_LDFLAGS = -rdynamic -Wl,--whole-archive,libiprof.a,--no-whole-archive
iprof_lttng_so_SOURCES = \
	xprof/record/lttng/daemon.c xprof/record/lttng/ending.c xprof/record/lttng/requests.c \
	xprof/record/lttng/session.c \
	xprof/store/lttng/reader.c xprof/store/lttng/strays.c xprof/store/lttng/user_events.c
iprof_lttng_so_CFLAGS = $(AM_CFLAGS) -fPIC $(LTTNG_TOOLS_CFLAGS)
iprof_lttng_so_LDFLAGS = -shared
iprof_lttng_so_LDADD = $(LTTNG_TOOLS_LIBS)
if WITH_LTTNG
preload_PROGRAMS += iprof_lttng.so
endif

iprof_stacks_so_SOURCES = \
	xprof/record/samplers/cpu/address_space.c xprof/record/samplers/cpu/queue.c \
	xprof/record/samplers/cpu/repeats.c xprof/record/samplers/cpu/rings.c xprof/record/samplers/cpu/sampler.c \
	xprof/store/stacks/elf_files.c xprof/store/stacks/naming.c xprof/store/stacks/source_lines.c
iprof_stacks_so_CFLAGS = $(AM_CFLAGS) -fPIC $(LIBDW_CFLAGS)
iprof_stacks_so_LDFLAGS = -shared
iprof_stacks_so_LDADD = $(LIBDW_LIBS)
if WITH_STACKS
preload_PROGRAMS += iprof_stacks.so
endif

iprof_sqlite_so_SOURCES = \
	xprof/render/sqlite.c xprof/render/sqlite_tally.c \
	xprof/reports/export/annotations.c xprof/reports/export/export.c xprof/reports/export/messages.c \
	xprof/reports/export/readings.c \
	xprof/reports/export/references.c xprof/reports/export/schema.c xprof/reports/export/totals.c
iprof_sqlite_so_CFLAGS = $(AM_CFLAGS) -fPIC $(JANSSON_CFLAGS) $(SQLITE_CFLAGS)
iprof_sqlite_so_LDFLAGS = -shared
iprof_sqlite_so_LDADD = $(SQLITE_LIBS)
if WITH_SQLITE
preload_PROGRAMS += iprof_sqlite.so
endif

generated/options.h: xprof/cli/options.yaml $(manifests) $(generator_sources)
	$(AM_V_GEN)$(generate) options $< $(manifests)
generated/iprof.1 generated/iprof: generated/options.h ;
BUILT_SOURCES += generated/options.h
CLEANFILES += generated/options.h generated/iprof.1 generated/iprof
EXTRA_DIST += xprof/cli/options.yaml
