"""Writes the generated files. All emitted C is in templates/."""

from __future__ import annotations

import json
from pathlib import Path

import jinja2

from . import schema
from .events import events_of, status_names
from .manifest import Manifest, settings_of, with_wrappers
from .model import Api, Failure
from .options import Option
from .own_events import OwnEvent
from .providers import ProviderEvent
from .shapes import argument_words, wrapper_of
from .spec import Spec

# How many copies of one function, and callbacks for one parameter, a process can have wrapped.
BOUND_WRAPPERS = 8
CALLBACK_WRAPPERS = 32


def _render(template: str, output: Path, **values: object) -> None:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals.update(
        Failure=Failure, BOUND_WRAPPERS=BOUND_WRAPPERS, CALLBACK_WRAPPERS=CALLBACK_WRAPPERS, **values
    )
    output.write_text(environment.get_template(template).render(), encoding="utf-8")


def write_backend(api: Api, directory: Path, has_probes: bool) -> None:
    """A probe names its function, so with probes no wrapper is shared."""
    name = api.spec.api
    events = events_of(api)
    wrappers = {
        each.name: each if has_probes else wrapper_of(each, name, api.spec.status.parameter)
        for each in api.functions
    }
    files = ["functions.h", *(["tables.c"] if api.spec.manifest.reports_calls else ["wrappers.c", "stubs.S"])]
    for file in files + (["exports.map"] if api.symbol_version else []):
        _render(
            f"{file}.jinja",
            directory / f"{name}_{file}",
            spec=api.spec,
            functions=api.functions,
            has_device=api.has_device,
            aliases=api.aliases,
            wrappers=wrappers,
            has_probes=has_probes,
            argument_words=argument_words,
            events=events,
            chains=api.chains.values(),
            statuses=status_names(api),
            symbol_version=api.symbol_version,
        )
    text = json.dumps(schema.describe(api, events), separators=(",", ":"))
    (directory / f"{name}_schema.json").write_text(text + "\n", encoding="utf-8")


def write_backend_list(
    built: list[Manifest], left_out: list[Manifest], others: list[str], directory: Path
) -> None:
    for file in ("backend_list.h", "backend_list.c", "manifests.h", "default_backends.flags"):
        _render(
            f"{file}.jinja",
            directory / file,
            built=built,
            left_out=left_out,
            others=others,
            wrapped=with_wrappers(built),
            settings=settings_of(built + left_out),
        )


def write_roles(specs: list[Spec], directory: Path) -> None:
    _render("roles.h.jinja", directory / "roles.h", specs=specs, c_string=json.dumps)


def write_own_events(events: list[OwnEvent], directory: Path) -> None:
    for file in ("own_events.h", "own_event_writers.h"):
        _render(f"{file}.jinja", directory / file, events=events)


def write_providers(api: str, events: list[ProviderEvent], directory: Path) -> None:
    _render("providers.c.jinja", directory / f"{api}_providers.c", events=events)


def write_options(options: list[Option], directory: Path) -> None:
    def roff(text: str) -> str:
        return text.replace("-", r"\-")

    _render("options.h.jinja", directory / "options.h", options=options, c_string=json.dumps)
    _render("iprof.1.jinja", directory / "iprof.1", options=options, roff=roff)
    _render("iprof.bash.jinja", directory / "iprof", options=options)
