generator_sources = \
	generators/thapi_gen/__init__.py \
	generators/thapi_gen/__main__.py \
	generators/thapi_gen/abis.py \
	generators/thapi_gen/build.py \
	generators/thapi_gen/chains.py \
	generators/thapi_gen/comments.py \
	generators/thapi_gen/constants.py \
	generators/thapi_gen/declarations.py \
	generators/thapi_gen/emit.py \
	generators/thapi_gen/events.py \
	generators/thapi_gen/hooks.py \
	generators/thapi_gen/located_yaml.py \
	generators/thapi_gen/manifest.py \
	generators/thapi_gen/metadata.py \
	generators/thapi_gen/model.py \
	generators/thapi_gen/options.py \
	generators/thapi_gen/own_events.py \
	generators/thapi_gen/parse.py \
	generators/thapi_gen/patterns.py \
	generators/thapi_gen/pointers.py \
	generators/thapi_gen/problems.py \
	generators/thapi_gen/providers.py \
	generators/thapi_gen/revisions.py \
	generators/thapi_gen/schema.py \
	generators/thapi_gen/shapes.py \
	generators/thapi_gen/spec.py \
	generators/thapi_gen/templates/backend_list.c.jinja \
	generators/thapi_gen/templates/backend_list.h.jinja \
	generators/thapi_gen/templates/callback.c.jinja \
	generators/thapi_gen/templates/default_backends.flags.jinja \
	generators/thapi_gen/templates/exports.map.jinja \
	generators/thapi_gen/templates/fast_paths.c.jinja \
	generators/thapi_gen/templates/functions.h.jinja \
	generators/thapi_gen/templates/iprof.1.jinja \
	generators/thapi_gen/templates/iprof.bash.jinja \
	generators/thapi_gen/templates/layouts.c.jinja \
	generators/thapi_gen/templates/manifests.h.jinja \
	generators/thapi_gen/templates/options.h.jinja \
	generators/thapi_gen/templates/own_event_writers.h.jinja \
	generators/thapi_gen/templates/own_events.h.jinja \
	generators/thapi_gen/templates/providers.c.jinja \
	generators/thapi_gen/templates/roles.h.jinja \
	generators/thapi_gen/templates/signatures.c.jinja \
	generators/thapi_gen/templates/status_name.c.jinja \
	generators/thapi_gen/templates/stubs.S.jinja \
	generators/thapi_gen/templates/syntax.jinja \
	generators/thapi_gen/templates/tables.c.jinja \
	generators/thapi_gen/templates/wrapper.c.jinja \
	generators/thapi_gen/templates/wrappers.c.jinja
EXTRA_DIST += $(generator_sources)

generate = PYTHONDONTWRITEBYTECODE=1 PYTHONPATH='$(srcdir)/generators'$${PYTHONPATH:+:$$PYTHONPATH} \
	$(PYTHON) -m thapi_gen --output generated
generate_backend = $(generate) backend --root $(srcdir)
parser_flags = $(CPPFLAGS) $(PARSER_FLAGS)
if STRICT
generate_backend += --strict
endif
if WITH_SDT
generate_backend += --sdt
endif

schemadir = $(pkgdatadir)
nodist_schema_DATA =

from_manifests = generated/backend_list.h generated/manifests.h generated/default_backends.flags
generated/backend_list.c: $(manifests) $(generator_sources) Makefile
	$(AM_V_GEN)$(generate) list $(built_manifests) --all $(manifests) --others $(other_backends)
$(from_manifests): generated/backend_list.c ;

# Of every backend, so that a build without one can still analyse its runs.
specs = $(wildcard $(manifests:manifest.yaml=spec.yaml))
generated/roles.h: $(specs) $(manifests) $(generator_sources)
	$(AM_V_GEN)$(generate) roles $(specs)

BUILT_SOURCES += $(from_manifests) generated/roles.h
CLEANFILES += generated/backend_list.c $(from_manifests) generated/roles.h

# Full debug information would double the time to compile the wrappers.
generated/%_wrappers.o: override CFLAGS += -g1 $(ALIGN_BRANCHES)
